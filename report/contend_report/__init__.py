"""Tables and plots from Contend's result files.

Data flows one way. `load` turns a file into the dataclasses of `model`; `tables`, `pivots`,
`stats`, `details` and `headlines` decide what the figures say; `page` and `plots` put that into
words; `markdown` and `pictures` give it a format; and `output` writes it.
"""
