"""The state of a model: its settings, what it has learned, and how it predicts from that.

`core.py` holds the three together, and is the place to start.
"""

import naivebow.bayes  # noqa: F401  The lessons are loaded first, and whole.
from naivebow.engine import old_pickles  # noqa: F401  A pickle may ask for a module that has gone.
