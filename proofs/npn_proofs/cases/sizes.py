"""A whole number from a list, for claims that are checked at each of some sizes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from npn.data.numbers import exact
from npn.errors import InvalidInput
from npn.files import fields
from npn_proofs.cases.kind import Kind


@dataclass(frozen=True)
class Sizes(Kind[int]):
    sizes: Sequence[int]

    def to_json(self, case: int) -> dict[str, Any]:
        return {"n": case}

    def from_json(self, document: object) -> int:
        (stored,) = fields(document, n=object)
        if (size := exact(stored)) not in self.sizes:
            raise InvalidInput(f"the claim does not range over n = {size}")
        return int(size)

    def text(self, case: int) -> str:
        return f"n = {case}"
