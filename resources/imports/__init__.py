"""Recognises users' downloads by their content, reads them, and keeps them in a data folder."""
