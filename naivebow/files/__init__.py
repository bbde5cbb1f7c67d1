"""Everything that touches a file: the model format, and readers for labelled text."""
