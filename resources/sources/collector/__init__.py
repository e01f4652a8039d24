"""The one collector: a child process that makes every source's requests, and the parent that governs it."""
