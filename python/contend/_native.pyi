"""Each array is a DLPack capsule. Errors use the given names for the arrays.

`start` is None, or a contiguous array to copy into `output` first: all its rows, or one for all.

`outside` says what an index outside the output does: 0 ignores it, 1 fails an assertion on the
device, and 2 does so unless the index is in [-len, 0), which then counts from the end.
The same holds for a `source_index` outside `source`. `source_index` and `weights` may be None.
`reduction` is 1 for the mean, 2 for the minimum and 3 for the maximum.

`histogram` writes the edges of numpy.linspace, with arithmetic in floats of `arithmetic_bits`.
`find_bins` does too, and gives each sample its bin as an int32, or the number of bins for none.
"""

from contend._arrays import Library

def bincount(library: Library, x: object, counts: object, /) -> None: ...
def histogram(
    library: Library,
    a: object,
    counts: object,
    edges: object,
    lower: int | float,
    upper: int | float,
    arithmetic_bits: int,
    /,
) -> None: ...
def find_bins(
    library: Library,
    a: object,
    keys: object,
    edges: object,
    lower: int | float,
    upper: int | float,
    arithmetic_bits: int,
    /,
) -> None: ...
def index_add(
    library: Library,
    output_name: str,
    output: object,
    index_name: str,
    index: object,
    source_name: str,
    source: object,
    deterministic: bool,
    start: object,
    outside: int,
    alpha: int | float,
    source_index: object,
    weights: object,
    /,
) -> None: ...
def index_reduce(
    library: Library,
    output_name: str,
    output: object,
    index: object,
    source: object,
    reduction: int,
    include_self: bool,
    deterministic: bool,
    start: object,
    outside: int,
    /,
) -> None: ...
def scatter_extreme(
    library: Library,
    output_name: str,
    output: object,
    index: object,
    source: object,
    greatest: bool,
    start: object,
    outside: int,
    /,
) -> None: ...
