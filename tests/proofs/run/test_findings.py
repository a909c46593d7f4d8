"""The outcomes of one inquiry, summed up."""

from dataclasses import replace

import pytest

from npn_proofs.engines.outcomes import Counterexample, GaveUp, Held, Vacuous
from npn_proofs.run.verdicts import Finding, gather
from npn_proofs.witnesses.witness import Witness
from tests.proofs.run.made_up import BOUNDED, Trees, asking, at, false_at_two, small

pytestmark = pytest.mark.trusted

LATE, STUCK, EMPTY = GaveUp("late"), GaveUp("stuck", "(assert p)"), Vacuous("never")


def found(*outcomes, engine="bounded", dropped=()):
    return gather(small, asking(engine, *dropped), outcomes)


def test_coverage_and_obligations_add_up_in_order():
    finding = found(Held(Trees("a"), ["one", "two"]), Held(Trees("b"), ["three"]))
    assert finding == Finding(asking("bounded"), None, Trees("ab"), ["one", "two", "three"])


def test_what_held_is_kept_beside_a_failure():
    partly = GaveUp("late", coverage=Trees("b")), Vacuous("rare", Trees("c"))
    assert found(BOUNDED, LATE, *partly, at(7)).coverage == Trees("abc")


@pytest.mark.parametrize(
    ("outcomes", "verdict", "reason", "query"),
    [
        ([], "undecided", None, None),
        ([BOUNDED], "bounded", None, None),
        ([BOUNDED, EMPTY], "vacuous", "never", None),
        ([BOUNDED, LATE], "undecided", "late", None),
        ([EMPTY, LATE, GaveUp("later")], "undecided", "late", None),
        ([LATE, STUCK], "undecided", "stuck", "(assert p)"),
        ([BOUNDED, EMPTY, STUCK, at(7)], "refuted", None, None),
    ],
)
def test_the_worst_outcome_decides(outcomes, verdict, reason, query):
    finding = found(*outcomes)
    assert (finding.verdict, finding.reason, finding.query) == (verdict, reason, query)
    assert (finding.witness is not None) == (verdict == "refuted")


def test_a_counterexample_is_replayed_without_the_dropped_premises():
    assert found(at(10), dropped=["high"]).witness == Witness(small, ("high",), at(10).case)


@pytest.mark.parametrize("harmless", [at(5), at(10)], ids=["it holds", "a premise fails"])
def test_a_counterexample_that_does_not_replay_is_neither_believed_nor_ignored(harmless):
    finding = found(BOUNDED, harmless)
    assert (finding.verdict, finding.witness) == ("undecided", None)
    assert finding.reason == "a proposed counterexample for my.small does not refute it"


def test_the_first_proposal_that_replays_refutes_whatever_came_before():
    assert found(at(5), at(7), at(8)).witness.case == at(7).case


def test_a_stale_stored_witness_is_not_hidden_by_a_sound_one():
    finding = found(at(10), at(5), engine="replay", dropped=["high"])
    assert finding.failure == GaveUp(
        "the stored witness for my.small without high does not refute it"
    )


@pytest.mark.parametrize("error", [ZeroDivisionError(0), SystemExit(0)])
def test_a_replay_that_crashes_or_exits_is_undecided(error):
    def body(_):
        raise error

    claim = replace(false_at_two, body=body, surroundings=None)
    finding = gather(claim, asking("exhaustive"), [Counterexample(2)])
    assert finding.failure == GaveUp(
        "a proposed counterexample for my.odd could not be replayed: 0"
    )
