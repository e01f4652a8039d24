"""The daily graph, one module for each phase, and its jobs."""
