"""Old names of `npn.data.column`."""

from npn.data.column import TypedColumn as RawColumn
from npn.data.column import filled, gaps_in, text_column, with_gaps

__all__ = ["RawColumn", "filled", "gaps_in", "text_column", "with_gaps"]
