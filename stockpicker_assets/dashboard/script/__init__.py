"""The script that Streamlit runs. It has a folder to itself, since Streamlit imports from that folder."""
