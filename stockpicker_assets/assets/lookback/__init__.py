"""Reading earlier runs, for assets and commands alike. Nothing here imports Dagster."""
