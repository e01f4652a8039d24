"""One module for each command, or family of commands, with a `register(app)`.

`--help` imports them all, so each imports what it needs inside its function.
"""
