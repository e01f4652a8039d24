"""The `files` source: a user's data folder, and their list of companies."""
