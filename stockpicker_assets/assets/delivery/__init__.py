"""Schedules, and the digest that they send."""
