"""Draws charts with matplotlib. Only the commands that draw import this package."""
