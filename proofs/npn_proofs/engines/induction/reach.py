"""How widely an attempt at a proof looks for facts."""

from enum import IntEnum


class Reach(IntEnum):
    NARROW = 0
    """The chosen units, the basic facts, and pairs of assignments that come from one choice."""
    WIDE = 1
    """Every unit and fact, and each universal. A used claim keeps choices with namesakes."""
    WIDEST = 2
    """Every pair of assignments, and also the units on the way to each input."""
