"""How good is a model, and which settings are best? Judged on documents it has not seen."""
