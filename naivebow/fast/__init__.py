"""Speed, and nothing else. Delete this folder, and the package gives the same answers.

No formula is written here. Each shortcut calls a lesson, and remembers or rearranges what
it gives. Each first tries itself beside the lesson on a sample, and stands aside if the two
disagree, as they may after an edit. `engine/shortcuts.py` is the only way in.
"""
