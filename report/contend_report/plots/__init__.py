"""Charts. `chart` is the model, `drawing` draws it, and the other modules each build some."""
