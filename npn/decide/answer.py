from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from npn.errors import Evidence, InvalidInput
from npn.network.architecture import Architecture
from npn.network.model import Network


@dataclass(frozen=True)
class Answer:
    """True or false as `holds` is. `reason` says in words what the witness shows."""

    holds: bool
    reason: str
    row: Mapping[str, Fraction] | None = None
    """An input on which a net gives 1, or on which two nets differ."""
    network: Network | None = None
    """The weights that realise a net, or a function that an architecture lacks."""
    evidence: Evidence | None = None
    """Labelled rows of that function, which no net of the architecture gives."""

    def __bool__(self) -> bool:
        return self.holds


def check_same_inputs(first: Network | Architecture, second: Network | Architecture) -> None:
    for each in (first, second):
        if not isinstance(each, Network | Architecture):
            raise InvalidInput(f"expected a network or an architecture, not {type(each).__name__}")
    ours, theirs = ({each.name: each.type for each in net.inputs} for net in (first, second))
    only = {"first": ours.keys() - theirs.keys(), "second": theirs.keys() - ours.keys()}
    if faults := [
        f"only the {k} has {', '.join(map(repr, sorted(v)))}" for k, v in only.items() if v
    ]:
        raise InvalidInput(f"the inputs differ: {'; '.join(faults)}")
    for name, type_ in ours.items():
        if type_ != theirs[name]:
            raise InvalidInput(
                f"{name!r} is {type_} in the first, but {theirs[name]} in the second"
            )
