"""Draws charts into PNG files with matplotlib."""
