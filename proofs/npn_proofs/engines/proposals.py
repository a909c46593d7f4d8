"""The cases that are tried on a claim about a black box, stage by stage. None is trusted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from npn_proofs.cases.random_rows import drawn_instances, real_row_instances, swept_instances
from npn_spec.language.meaning import Instance
from npn_spec.language.statement import Statement

_DRAWN_CASES = 1000


def search_stages(statement: Statement, seed: int) -> Iterator[tuple[str, Iterable[Instance]]]:
    """What a reader calls the cases of each stage, and those cases. The cheapest come first."""
    yield "from real rows", real_row_instances(statement, seed)
    yield "from sweeps", swept_instances(statement, seed, {})
    yield "drawn", islice(drawn_instances(statement, seed), _DRAWN_CASES)
