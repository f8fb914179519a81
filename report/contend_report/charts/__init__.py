"""Decides what each plot shows. Nothing here draws."""
