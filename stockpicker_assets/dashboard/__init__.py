"""The Streamlit dashboard. It starts Dagster runs and reads what they stored, and decides nothing itself."""
