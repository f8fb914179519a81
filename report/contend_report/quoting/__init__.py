"""One table or plot of chosen cases, to quote in a paper: the commands `table` and `plot`.

`selection` picks the cases, `remarks` and `ratios` add what must be said of each, and `captions`,
`grid` and `chart` decide the words and the arrangement. `markdown`, `latex`, `spreadsheet` and
`picture` only give these a format.
"""
