"""The part of an exported file that is not copied from the lessons.

It has every step that some model needs. The library never runs it: `copying.py` copies it, and of
each `if NEEDS...` it keeps only the branch that the exported model takes.
"""
