"""Thin Dagster assets and checks, one module for each phase."""
