"""The theme screener: near-certain demand, supply that cannot follow, and a crowd that has not noticed."""
