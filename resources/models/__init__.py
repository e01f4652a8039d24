"""The door to language models and to the offline analyst. Nothing here may import source code."""
