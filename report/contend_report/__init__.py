"""Tables and plots from Contend's result files.

Data flows one way. `reading` turns a file into the dataclasses of `model`. For `render`, `stats`,
`tables`, `charts`, `findings` and `across` decide what the figures say, `page` puts that in order,
and `drawing` and `writing` give it a format. `compare`, `publish` and `quoting`, which makes single
tables and plots, use the same dataclasses.
"""
