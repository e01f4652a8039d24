"""What the command line and the dashboard both do: launch runs, and read and audit what they stored."""
