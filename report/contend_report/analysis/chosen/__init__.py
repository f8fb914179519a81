"""The cases that a user chooses for `table` or `plot`, and what must be said of each."""
