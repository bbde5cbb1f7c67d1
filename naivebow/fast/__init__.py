"""Speed, and nothing else. Delete this folder, and the package gives the same answers.

Most files here are the twin of the lesson with the same name. They are written for the lessons
as released, and know their formulas. `released.py` notices when the lessons differ, and
`engine/shortcuts.py`, which is the only way in, then runs the lessons themselves.
"""
