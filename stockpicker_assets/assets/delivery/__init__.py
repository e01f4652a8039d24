"""The body of the `digest` job. It is loaded only when a digest is made, since no other run needs it."""
