"""Upstox: seven allowlisted reads, their parsers, and the source that is built on them."""
