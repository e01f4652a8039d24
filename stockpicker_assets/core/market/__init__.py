"""From source tables to what was known at a cutoff: the universe, prices, filings and headlines.

A class here cleans a whole history once, and its `known_at` cuts it to one date. A daily run cuts
once and a backtest many times, so the rule against looking ahead lives in one place.
"""
