"""The problems of Lin and Vitter's Section 5. Each raises `Undecided` after `timeout` seconds.

A witness is rechecked exactly. An answer without one rests on z3's `unsat`.
"""

from npn.decide.answer import Answer
from npn.decide.architectures import contains, same_power, shrinkable
from npn.decide.nets import equivalent, member, nonzero

__all__ = ["Answer", "contains", "equivalent", "member", "nonzero", "same_power", "shrinkable"]
