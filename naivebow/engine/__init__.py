"""What turns the lessons into a product: input checks, settings, learning, and speed."""
