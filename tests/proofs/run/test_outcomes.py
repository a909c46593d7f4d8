"""What a job can find, and which verdicts are green."""

import pytest

from npn.errors import Undecided
from npn_proofs.engines.outcomes import Everything, GaveUp, Verdict, is_as_expected
from npn_proofs.run.jobs import Job
from npn_proofs.smt.solver import NoAnswer
from tests.proofs.run.made_up import asking

pytestmark = pytest.mark.trusted

TWO_INQUIRIES = [asking("sampled"), asking("bounded")]


def test_only_these_verdicts_are_green_for_each_expectation():
    green = {
        expected.value: {verdict.value for verdict in Verdict if is_as_expected(verdict, expected)}
        for expected in Verdict
    }
    assert green == {
        "proved": {"proved"},
        "bounded": {"proved", "bounded"},
        "tested": {"proved", "bounded", "tested"},
        "refuted": {"refuted"},
        "cited": {"cited"},
        "vacuous": set(),
        "undecided": set(),
    }


def test_a_proof_covers_everything_and_leaves_nothing_out():
    coverage = Everything("networks")
    assert (coverage.text, coverage.reach) == ("all networks", "all networks")
    assert (coverage.verdict, coverage.counts, coverage.left_out) == ("proved", {}, None)


def test_coverage_is_not_added_up_unless_its_engine_says_how():
    with pytest.raises(NotImplementedError):
        Everything("networks").plus(Everything("values"))


def test_a_job_does_its_work_with_the_settings():
    assert Job(TWO_INQUIRIES, lambda settings: [settings, 2]).run("settings") == ["settings", 2]


@pytest.mark.parametrize(
    ("error", "outcome"),
    [
        (Undecided("too hard"), GaveUp("too hard")),
        (NoAnswer("unknown", "(assert p)"), GaveUp("unknown", "(assert p)")),
    ],
)
def test_a_job_that_cannot_decide_gives_up_on_each_inquiry(error, outcome):
    def work(_):
        raise error

    assert Job(TWO_INQUIRIES, work).run("settings") == [outcome, outcome]
