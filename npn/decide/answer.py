"""What every question returns, and what each asks of its arguments."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from npn.errors import Evidence, InvalidInput
from npn.model.network.architecture import Architecture
from npn.model.network.network import Network
from npn.model.schema import Cell


@dataclass(frozen=True)
class Answer:
    """A yes or a no, with its witness if it has one. In an `if`, it counts as `holds` does.

    Attributes:
        holds: Whether the answer is yes.
        reason: What the witness shows, in words.
        row: An input on which a net gives 1, or on which two nets differ.
        network: The weights that realise a net, or a function that an architecture lacks.
        evidence: Labelled rows that no net of the architecture gives their labels.
    """

    holds: bool
    reason: str
    row: Mapping[str, Cell] | None = None
    network: Network | None = None
    evidence: Evidence | None = None

    def __bool__(self) -> bool:
        return self.holds


def check_is_net(net: object) -> None:
    if not isinstance(net, Network | Architecture):
        raise InvalidInput(f"expected a network or an architecture, not {type(net).__name__}")


def check_same_inputs(first: Network | Architecture, second: Network | Architecture) -> None:
    """Refuse two nets whose inputs differ in name or type. Their order does not matter."""
    check_is_net(first)
    check_is_net(second)
    one, other = ({each.name: each.type for each in net.inputs} for net in (first, second))
    faults = [
        f"only the {which} has {', '.join(map(repr, sorted(own)))}"
        for which, own in (("first", one.keys() - other), ("second", other.keys() - one))
        if own
    ]
    if faults:
        raise InvalidInput(f"the inputs differ: {'; '.join(faults)}")
    for name in one:
        if one[name] != other[name]:
            raise InvalidInput(
                f"{name!r} is {one[name]} in the first, but {other[name]} in the second"
            )
