"""What a search offers: a case that may meet the goal."""

from __future__ import annotations

from typing import NamedTuple

from npn_spec.language.meaning import Instance


class Lead(NamedTuple):
    """It stands for some cases. Together, a search's leads stand for all that meet the way."""

    case: Instance
    is_typical: bool
    """Whether the models give all those cases just what they give this one."""
    is_plausible: bool = False
    """Whether it already is a real row, or as round as can be where there are none."""
