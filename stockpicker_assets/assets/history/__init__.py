"""Backfills and backtests."""
