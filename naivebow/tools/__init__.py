"""The command line, the data readers and the course. Read these only to change them."""
