"""A paper's proof by arithmetic is checked together with all the claims that it uses."""

from dataclasses import replace

import pytest

from npn_spec import ONES, catalog, claim
from npn_spec.claims import KernelClaim

pytestmark = pytest.mark.trusted


def of_numbers(id, *uses, expect="proved"):
    return claim(id, expect=expect, uses=uses)(lambda case: case.number("x") >= 0)


@pytest.fixture
def ours(monkeypatch):
    claims = [
        of_numbers("top", "step", "side"),
        of_numbers("step", "base", expect="bounded"),
        of_numbers("side"),
        of_numbers("base"),
        claim("trees", expect="proved", uses=["base"])(lambda case: case.network()(ONES)),
        KernelClaim(id="kernel", place="", summary="", uses=("base",)),
    ]
    monkeypatch.setattr(catalog, "built_in_claims", lambda: claims)
    return {each.id: each for each in claims}


def ids_with(*claims):
    return [each.id for each in catalog.with_what_they_use(claims)]


def test_they_follow_it_at_any_depth_and_once_each(ours):
    assert ids_with(ours["top"], ours["side"]) == ["top", "side", "step", "base"]


def test_no_other_claim_brings_any_along(ours):
    for each in (ours["step"], ours["trees"], ours["kernel"], replace(ours["top"], id="mine")):
        assert ids_with(each) == [each.id]


def test_a_claim_without_surroundings_runs_its_own_body():
    bare = replace(of_numbers("c"), surroundings=None)
    with bare.as_it_was_made() as body:
        assert body is bare.body
