"""Search for the theme screener: arXiv, SSRN through Crossref, and the web through SearXNG or Brave.

Each has a module of allowlisted reads, which the collector child imports. `engines` builds the reads and
parses the replies, and `desk` puts them all behind one interface.
"""
