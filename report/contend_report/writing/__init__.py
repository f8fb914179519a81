"""Writes the page as Markdown and HTML, and the runs as CSV."""
