"""Tables.

`table` is the model. `html`, `markdown`, `latex`, `spreadsheet` and `console` each give it one
format, and the other modules each build some tables.
"""
