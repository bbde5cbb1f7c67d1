"""The model file: its format, and saving it safely."""
