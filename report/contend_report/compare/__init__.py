"""The regression gate: which cases of a new run are slower than in a baseline."""
