"""Where market data comes from. Nothing here may import model code."""
