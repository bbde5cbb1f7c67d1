"""Users' data files, read one record at a time."""
