"""The `stockpicker` command. It launches Dagster runs and reads what they stored."""
