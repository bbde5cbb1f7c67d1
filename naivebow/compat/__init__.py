"""scikit-learn's names and numbers, as a thin layer over the lessons.

docs/scikit-learn.md lists every difference.
"""
