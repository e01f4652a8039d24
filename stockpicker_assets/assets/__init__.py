"""Thin Dagster assets, jobs and schedules. The logic that they call is in `core`."""
