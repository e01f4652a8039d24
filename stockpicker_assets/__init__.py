"""Stockpicker: pure logic in `core`, the Dagster graph in `assets`, and the programs that launch it."""
