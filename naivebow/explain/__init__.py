"""Show why: each word's evidence, and the whole calculation as it would be done by hand."""
