"""Pure logic, one package for each subject. No Dagster, no network, no files and no clock."""
