"""Claims in the kernel, from the plan to the verdict, with tiny theorems for the real ones."""

import sys
from fractions import Fraction
from types import SimpleNamespace

import pytest

from npn.errors import InvalidInput
from npn_proofs.cases.kinds import kind_of
from npn_proofs.engines.induction import kernel
from npn_proofs.engines.induction.expressions import ZERO, Constant, Sort, Variable
from npn_proofs.report.document import claims_document, obligations_document
from npn_proofs.run.audit import Audit
from npn_proofs.run.plan import plan_check
from npn_proofs.run.scope import Scope
from npn_proofs.smt.solver import Solver, SolverSettings
from npn_spec.claims import KernelClaim
from tests.proofs.run.made_up import saying

pytestmark = pytest.mark.trusted

X, ONE = Variable("x", Sort.REAL), Constant(Fraction(1))
RISES, FALLS = X <= X + ONE, X + ONE <= X
TRUE_STEP = kernel.by_solver("it rises", RISES)
FALSE_STEP = kernel.by_solver("it falls", FALLS)
A, B, C = (KernelClaim(id=id, place="", summary="") for id in "abc")


@pytest.fixture
def written(monkeypatch):
    """Installs a statement and a theorem under each id."""

    def install(**pairs):
        package = "npn_proofs.theorem_1"
        statements = {id: statement for id, (statement, _) in pairs.items()}
        theorems = {id: theorem for id, (_, theorem) in pairs.items() if theorem is not None}
        monkeypatch.setitem(
            sys.modules, f"{package}.statements", SimpleNamespace(STATEMENTS=statements)
        )
        monkeypatch.setitem(sys.modules, f"{package}.proof", SimpleNamespace(THEOREMS=theorems))

    return install


@pytest.fixture
def asked(monkeypatch):
    """What each query that reaches the solver shows."""
    shown, solve = [], Solver.solve

    def spy(self, query, shows, **options):
        shown.append(shows)
        return solve(self, query, shows, **options)

    monkeypatch.setattr(Solver, "solve", spy)
    return shown


def test_a_shared_obligation_is_solved_once_and_listed_for_each_claim(written, asked, tmp_path):
    twin = kernel.by_solver("it rises", RISES)
    twice = RISES & RISES
    written(a=(twice, kernel.by_solver("twice", twice, [TRUE_STEP, twin])), b=(RISES, TRUE_STEP))
    a, b = Audit(settings=SolverSettings(folder=tmp_path)).check([A, B])
    assert [(each.verdict, each.as_expected) for each in (a, b)] == [("proved", True)] * 2
    assert a.evidence[0].coverage.text == "all networks and samples, for the model of the algorithm"
    assert asked == ["it rises", "twice"]
    step, whole, again = obligations_document([*a.findings, *b.findings])["obligations"]
    assert (whole["claim"], whole["engine"], whole["rests_on"]) == (
        "a",
        "induction",
        [step["file"]],
    )
    assert again == step | {"claim": "b"}
    assert step["file"].split(".")[0] == "kernel"
    assert {path.name for path in tmp_path.iterdir()} == {step["file"], whole["file"]}


def test_a_failing_obligation_is_red_for_just_the_claims_that_rest_on_it(written, asked):
    from_the_false = kernel.by_solver("it follows", ONE <= ZERO, [FALSE_STEP])
    written(a=(ONE <= ZERO, from_the_false), b=(FALLS, FALSE_STEP), c=(RISES, TRUE_STEP))
    a, b, c = Audit().check([A, B, C])
    assert [each.verdict for each in (a, b, c)] == ["undecided", "undecided", "proved"]
    assert a.reason == b.reason == "induction leaves open it falls: z3 has a model"
    assert a.evidence[0].query == kernel.obligations(FALSE_STEP)[0].query
    assert asked == ["it falls", "it rises"]


@pytest.mark.parametrize(
    ("theorem", "reason"),
    [
        (TRUE_STEP, "the proof's theorem is not the claim's statement"),
        (None, "the proof has no theorem for it"),
        (SimpleNamespace(formula=FALLS), "the proof has no theorem for it"),
    ],
)
def test_only_a_theorem_of_the_very_statement_counts(written, theorem, reason):
    written(a=(FALLS, theorem))
    (a,) = Audit().check([A])
    assert (a.verdict, a.as_expected, a.reason) == ("undecided", False, reason)


def test_cvc5_must_agree(written, monkeypatch):
    written(a=(RISES, TRUE_STEP))
    monkeypatch.setattr("npn_proofs.smt.solver._ask_cvc5", lambda *_: "unknown")
    (a,) = Audit(settings=SolverSettings(cvc5=True)).check([A])
    assert a.verdict == "undecided"
    assert a.reason.endswith("but cvc5 answered unknown")


def test_there_is_nothing_to_hunt_or_replay():
    message = "a has a written proof and no cases to search; use check"
    with pytest.raises(InvalidInput, match=saying(message)):
        Audit().hunt(A)
    with pytest.raises(InvalidInput, match=saying("a has a written proof, and no witnesses")):
        kind_of(A)


def test_the_statement_is_shown_with_where_its_words_are_defined(written):
    written(a=(RISES, None))
    assert claims_document([A])["claims"][0]["formula"].splitlines() == [
        "for every number x",
        "  then  x <= (x + 1)",
        "  with the words of npn_proofs/theorem_1/statements.py",
    ]


def test_a_hard_obligation_gets_only_its_share_of_the_time_at_first():
    jobs = [job for rounds in plan_check([A], [], Scope()) for jobs in rounds for job in jobs]
    assert [job.asks_a_solver for job in jobs] == [True]
