"""What claims, tasks and classes of targets are where their maker says nothing."""

from dataclasses import fields, replace

import pytest

import npn
from npn_spec import Task, claim, run_claim
from npn_spec.claims import CitedClaim, KernelClaim, SymbolicClaim, cited
from npn_spec.every_task import EveryTask, _rules
from npn_spec.run_claims import RunClaim
from npn_spec.targets import Targets
from tests.refusals import refused_naming
from tests.spec.test_classes_of_targets import targets

pytestmark = pytest.mark.trusted


def test_the_parts_of_a_claim_or_a_class_are_given_by_name():
    for kind in (SymbolicClaim, CitedClaim, KernelClaim, RunClaim, Targets):
        assert all(each.kw_only for each in fields(kind))


def test_a_proof_in_the_kernel_is_slow_and_a_citation_is_not():
    kernel, other = (
        KernelClaim(id="c", place="", summary=""),
        cited("c", place="", summary="", reason=""),
    )
    assert (kernel.expect, kernel.slow, other.slow, other.caveat) == ("proved", True, False, "")


def test_a_claim_is_known_without_its_surroundings_and_hashed_without_its_cases():
    made = claim("c")(lambda case: True)
    assert replace(made, surroundings=None) == made
    assert "Surroundings" not in repr(made)
    assert len({run_claim("c", over=[1])(lambda case: [])}) == 1


def test_code_has_half_a_minute_for_each_of_at_most_a_million_cases():
    assert run_claim("c", over=range(10**6))(lambda case: []).case_timeout == 30
    with refused_naming("cases"):
        run_claim("c", over=range(10**6 + 1))


def test_the_queries_of_a_task_are_no_part_of_it():
    target = npn.Network([npn.Input("x", "boolean")], [], "x")
    asked, fresh = Task(target, ((0,),)), Task(target, ((0,),))
    asked.oracle([1])
    assert (asked, repr(asked), replace(asked).queries) == (fresh, repr(fresh), 0)


def test_only_on_request_a_class_has_functions_that_are_no_trees():
    assert len(EveryTask(targets())) == 14
    for task in EveryTask(targets(may_overlap=True))[14:]:
        assert {abs(w) for unit in task.target.units for w in unit.weights.values()} == {1}


def test_the_gates_of_five_sources_are_as_many_as_oeis_a002079_has():
    assert len(_rules(5, ("threshold",))) == 2690
