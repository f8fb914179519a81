"""Tables and plots from Contend's result files.

Data flows one way. `reading` turns a file into the dataclasses of `model`, and `analysis` works out
what the figures say. `tables` and `plots` show that, `site` puts them on pages, and `compare`
judges one run against others.
"""
