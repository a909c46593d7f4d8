"""What is said of why a row has its label."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from npn.inspection.inequalities import Row
from npn.model.conditions import Outcome


@dataclass(frozen=True)
class Reason:
    label: Outcome
    forcing: Mapping[str, Row | None]
    """Cells that force the label, whatever the others are. Each comes with a row that has another
    label, once the rest of these cells are put into it; or with `None`, if it may not be needed."""
    flip: Row | None
    """New values for the inputs of some cells, which change the label; `None` if none was found."""
    is_smallest: bool = True
    """Whether it is shown that no fewer cells change the label; without a flip, that none do."""
