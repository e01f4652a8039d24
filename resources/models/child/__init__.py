"""What runs inside the model process. It imports neither Dagster nor pandas, and no source code."""

KEY_VARIABLE = "STOCKPICKER_MODEL_KEY"
"""The one secret in its environment, whichever provider it is for."""
