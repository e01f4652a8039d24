"""Yahoo Finance: three keyless reads that cover any exchange."""
