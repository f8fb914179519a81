"""Each array is a DLPack capsule. Errors use the given names for the arrays.

`start` is None, or a contiguous array like `output`, which is copied into that first.
"""

from contend._arrays import Library

def bincount(library: Library, x: object, counts: object, /) -> None: ...
def histogram(
    library: Library, a: object, counts: object, edges: object, lower: float, upper: float, /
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
    /,
) -> None: ...
