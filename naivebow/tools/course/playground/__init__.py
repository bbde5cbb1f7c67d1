"""A page on which to try the classifier. Every number on it comes from the package."""
