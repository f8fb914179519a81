"""Tables and plots from Contend's result files.

Data flows one way. `load` turns a file into the dataclasses of `model`; `tables`, `stats` and
`headlines` decide what the figures say; `page` and `charts` put that into words; `markdown` and
`draw` give it a format; and `output` writes it.
"""
