"""Arranges cases into tables, and words their cells and captions."""
