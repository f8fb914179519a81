"""Each array is a DLPack capsule. Errors use the given names for the arrays.

`start` is None, or a contiguous array like `output`, which is copied into that first.

`outside` says what an index outside the output does: 0 ignores it, 1 fails an assertion on the
device, and 2 does so unless the index is in [-len, 0), which then counts from the end.
`scale` multiplies each cell's float32 sum. It must be 1 unless the values are 16-bit floats.

`histogram` writes the edges of numpy.linspace, with arithmetic in floats of `arithmetic_bits`.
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
    scale: float,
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
