"""Speed, and nothing else. Delete this folder, and the package gives the same answers.

Most files here are the twin of the lesson with the same name. They are written for the lessons
as released, and know their formulas. `released.py` notices when a lesson's file was edited, and
the lessons themselves then run.
"""

import naivebow.engine  # noqa: F401  Older pickles name two modules here, which it stands in for.
