"""Drawing cases with Hypothesis, and judging how many there were."""

import pytest
from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis import strategies as st
from hypothesis.database import InMemoryExampleDatabase

from npn_proofs.engines.drawing import Cases, draw_until, first_failure
from npn_proofs.engines.outcomes import Held, Vacuous

pytestmark = pytest.mark.trusted

NUMBERS = st.integers(0, 10**6)


def never():
    return False


@pytest.mark.parametrize(
    ("cases", "text", "counts"),
    [
        (Cases(1200), "1,200 cases", {"cases": 1200}),
        (Cases(5, 0, "real"), "5 real cases", {"cases": 5, "lively": 0}),
    ],
)
def test_cases_describe_themselves(cases, text, counts):
    assert (cases.text, cases.counts) == (text, counts)


@pytest.mark.parametrize("cases", [Cases(200), Cases(200, 101), Cases(201, 101)])
def test_enough_cases_that_are_mostly_lively_are_a_pass(cases):
    assert cases.judged() == Held(cases)


@pytest.mark.parametrize(
    ("cases", "needed", "reason"),
    [
        (Cases(199, 199), (), "the premises held in 199 distinct cases, fewer than 200"),
        (Cases(200), (201,), "the premises held in 200 distinct cases, fewer than 201"),
        (Cases(200, 100), (), "only 100 of 200 cases were not degenerate"),
        (Cases(200, 0), (), "only 0 of 200 cases were not degenerate"),
    ],
)
def test_any_others_are_vacuous(cases, needed, reason):
    assert cases.judged(*needed) == Vacuous(reason, cases)


def test_the_smallest_failure_is_found_even_if_there_are_enough_cases_by_then():
    failures = []

    def holds(n):
        failures.extend([n] * (n >= 5))
        return n < 5

    assert first_failure(st.integers(0, 200), holds, lambda: bool(failures), 0, draws=20) == 5
    assert failures[0] != 5


def test_a_strategy_without_cases_has_no_failure():
    assert first_failure(st.nothing(), bool, never, 0, draws=2) is None


def test_an_error_is_neither_a_failure_nor_a_pass():
    with pytest.raises(ZeroDivisionError):
        first_failure(st.just(0), lambda n: 1 / n, never, 0)


def drawn(*, enough=99, seed=0, draws=6):
    seen = []
    draw_until(NUMBERS, seen.append, lambda: len(seen) >= enough, seed, draws=draws)
    return seen


@pytest.mark.parametrize(("enough", "count"), [(0, 0), (3, 3), (99, 6)])
def test_drawing_ends_when_there_are_enough_cases_or_no_draws_are_left(enough, count):
    assert len(drawn(enough=enough)) == count


def test_the_seed_decides_the_cases():
    assert drawn(seed=1) == drawn(seed=1) != drawn(seed=2)


@pytest.mark.parametrize("more", [{"derandomize": True}, {"database": InMemoryExampleDatabase()}])
def test_the_profile_of_hypothesis_changes_no_setting(more):
    expected = {
        "max_examples": 1000,
        "database": None,
        "deadline": None,
        "derandomize": False,
        "phases": (Phase.generate, Phase.shrink),
        "print_blob": False,
        "report_multiple_bugs": False,
        "suppress_health_check": tuple(HealthCheck),
        "verbosity": Verbosity.quiet,
    }
    found = {}

    def note_settings(_):
        found.update({name: getattr(settings(), name) for name in expected})
        return True

    before = settings.get_current_profile_name()
    settings.register_profile("other", settings.get_profile("default"), print_blob=True, **more)
    settings.load_profile("other")
    try:
        assert first_failure(st.just(0), note_settings, never, 0) is None
    finally:
        settings.load_profile(before)
    assert found == expected


def test_without_shrinking_the_first_failure_is_given_after_the_claims_are_loaded(monkeypatch):
    seen = []
    monkeypatch.setattr("npn_proofs.engines.drawing.built_in_claims", lambda: seen.append("loaded"))

    def holds(n):
        seen.append(n)
        return n < 1000

    found = first_failure(st.integers(0, 10**9), holds, bool, 0, shrinks=False)
    assert seen[0] == "loaded"
    assert {n for n in seen[1:] if n >= 1000} == {found}
