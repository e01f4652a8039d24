"""The shape of every table: as sources deliver it, and as each asset stores it."""
