"""What a home keeps: raw replies, tables, snapshots and runs, all on one blob interface."""
