"""Tables.

`table` is the model. `markdown`, `latex`, `spreadsheet` and `console` each give it one format, as
does `site.html`. The other modules each build some tables.
"""
