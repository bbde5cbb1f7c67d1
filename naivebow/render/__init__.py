"""Tables, plots and formulas as text, Markdown and HTML. Users' text stays text in each."""
