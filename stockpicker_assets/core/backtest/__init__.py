"""History: decide on past dates as a daily run would have, trade the picks, and measure what followed."""
