"""How far the bounded engine got, counted from the shapes that its jobs really finished."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from npn_proofs.engines.bounded.shapes import Size, shapes
from npn_proofs.engines.outcomes import Coverage, Verdict
from npn_spec.claims import Domain


@dataclass(frozen=True)
class Shapes(Coverage):
    verdict = Verdict.BOUNDED
    checked: Counter[Size] = field(default_factory=Counter)
    """For each size, the number of shapes that hold no counterexample."""
    premises_met_at: int | None = None
    """The number of leaves of a case that was found to meet the premises."""
    in_one_order: bool = False
    """Whether a loop was only unrolled, in one order of the inputs."""
    has_another_network: bool = False

    def plus(self, other: Shapes) -> Shapes:
        return Shapes(
            self.checked + other.checked,
            self.premises_met_at or other.premises_met_at,
            self.in_one_order or other.in_one_order,
            self.has_another_network or other.has_another_network,
        )

    @property
    def finished(self) -> dict[Domain, int]:
        """For each domain, the number of leaves up to which no shape is missing."""
        leaves: dict[Domain, int] = {}
        for size in sorted(self.checked):
            is_next = size.leaves == leaves.get(size.domain, 0) + 1
            if is_next and self.checked[size] == len(shapes(size)):
                leaves[size.domain] = size.leaves
        return leaves

    @property
    def text(self) -> str:
        if len(self.finished) != 1:
            return self.reach
        ((domain, leaves),) = self.finished.items()
        return f"{self.counts['shapes']:,} {domain} shapes up to {leaves} leaves"

    @property
    def reach(self) -> str:
        sizes = " or ".join(f"{leaves} {domain}" for domain, leaves in self.finished.items())
        return f"up to {sizes} leaves" if sizes else "no whole size"

    @property
    def counts(self) -> Mapping[str, int]:
        finished = self.finished
        whole = [size for size in self.checked if size.leaves <= finished.get(size.domain, 0)]
        counts = {"shapes": sum(self.checked[size] for size in whole)}
        counts |= {f"finished_{domain}_leaves": leaves for domain, leaves in finished.items()}
        if self.premises_met_at is not None:
            counts["premises_met_at_leaves"] = self.premises_met_at
        return counts

    @property
    def left_out(self) -> str | None:
        if not self.checked:
            return None
        units = min(size.units for size in self.checked)
        trees = f"more leaves; and past {units} units, trees in which some unit reads just one bit"
        if self.has_another_network:
            trees += "; in another network, all such trees"
        return f"all but one order of each loop; {trees}" if self.in_one_order else trees
