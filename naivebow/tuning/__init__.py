"""Make the best model for some texts. `recipe.py` has the steps, and is the place to start."""

# What a progress line can show, for a classifier and for a tagger.
STEPS = "counting the terms", "testing on held-out texts", "fitting on all the texts"
