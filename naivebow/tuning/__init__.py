"""Find the best model for some texts. `search.py` has the steps, and is the place to start."""
