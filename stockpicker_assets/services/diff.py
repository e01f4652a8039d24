"""Comparing two stored runs."""

from stockpicker_assets.assets.changes import diff_runs, previous_run

__all__ = ["diff_runs", "previous_run"]
