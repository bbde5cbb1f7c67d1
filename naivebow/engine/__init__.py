"""The plain core that turns the lessons into a product: checks, settings, learning, scoring."""
