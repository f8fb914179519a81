"""The questions of the front page, and the rules that answer them from a run's cases."""
