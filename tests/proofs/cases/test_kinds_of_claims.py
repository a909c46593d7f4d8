"""Which cases a claim ranges over, and which of them are listed and not drawn."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from npn import Input, Network, Unit
from npn.errors import InvalidInput
from npn_proofs.cases import kinds
from npn_proofs.cases.tasks import Tasks
from npn_spec.claims import KernelClaim
from npn_spec.targets import Targets
from tests.proofs.cases.examples import claim_that, task

pytestmark = pytest.mark.trusted

TABLES = Targets.of(["boolean"], ["threshold"], False, 1, 2, "table")


def listed(targets):
    return kinds.listed_cases(SimpleNamespace(over=SimpleNamespace(targets=targets)))


def test_a_written_proof_is_not_said_to_be_cited():
    with pytest.raises(InvalidInput, match="written proof"):
        kinds.kind_of(KernelClaim(id="written", place="", summary=""))


@pytest.mark.parametrize("sizes", [[1, 2], (1, 2), range(1, 3)])
def test_sizes_may_come_in_any_sequence(sizes):
    assert kinds.is_over_sizes(SimpleNamespace(is_ours=True, over=sizes))
    assert kinds.listed_cases(claim_that(bool, sizes)) == sizes


def test_only_whole_tables_of_bits_are_listed():
    assert listed(TABLES)
    assert listed(replace(TABLES, sample="random")) is None
    assert listed(replace(TABLES, types=("boolean", "real"))) is None


def test_an_overlapping_target_is_read_only_for_a_class_that_has_such():
    units = [Unit("both", {"a": 1, "b": 1}, 2), Unit("top", {"a": 1, "both": 1}, 1)]
    target = Network([Input("a", "boolean"), Input("b", "boolean")], units, "top")
    case, targets = task(target, (0, 1), (1, 0)), replace(TABLES, sample="random")
    document = Tasks().to_json(case)
    assert Tasks(replace(targets, may_overlap=True)).from_json(document) == case
    with pytest.raises(InvalidInput, match="nonoverlapping"):
        Tasks(targets).from_json(document)
