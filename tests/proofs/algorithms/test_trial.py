"""One run of a body on one case, with a body for each way to fail and to be unusable."""

import json
import reprlib
import signal
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis.errors import UnsatisfiedAssumption

from npn_proofs.guard.trial import FaultyClaim, Trial, faulty, users_checks_on
from npn_spec import Check
from tests.proofs.cases.examples import claim_that
from tests.refusals import refused

pytestmark = pytest.mark.trusted

HOLDS, FAILS = Check(True, "a"), Check(False, "b")


def claim_of(body):
    return replace(claim_that(bool, int), body=body)


def yielding(*steps):
    """A body that yields each step, but raises one that is an exception."""

    def body(_):
        for step in steps:
            if isinstance(step, BaseException):
                raise step
            yield step

    return claim_of(body)


@pytest.mark.parametrize(
    ("checks", "trial"),
    [
        ([], Trial(0)),
        ([HOLDS, Check(np.True_, "c")], Trial(2)),
        ([FAILS, HOLDS, Check(np.False_, 7)], Trial(3, ("b", "7"))),
    ],
)
def test_every_check_is_counted_and_each_that_fails_is_named(checks, trial):
    assert users_checks_on(claim_of(lambda case: case), checks) == trial


def test_the_cause_of_a_failure_is_the_line_of_the_first_check_that_fails():
    def body(n):
        yield Check(n > 0, "positive")
        yield Check(n > 1, "plural")

    line = body.__code__.co_firstlineno
    assert [users_checks_on(claim_of(body), n).cause for n in range(3)] == [
        line + 1,
        line + 2,
        None,
    ]


def parse(text):
    return json.loads(text)


def leave(_):
    sys.exit()


@pytest.mark.parametrize(
    ("code", "raised"),
    [
        (parse, "JSONDecodeError: Expecting value: line 1 column 1 (char 0)"),
        (leave, "SystemExit"),
    ],
)
def test_what_the_code_raises_is_a_failure_at_the_users_last_line(code, raised):
    def body(case):
        yield Check(code(case), "it runs")

    place = f"(test_trial.py, line {code.__code__.co_firstlineno + 1})"
    clause = f"the code returns, but it raised {raised} {place}"
    assert users_checks_on(claim_of(body), "") == Trial(1, (clause,), raised.partition(":")[0])


def test_an_error_outside_any_line_of_the_users_has_no_place(monkeypatch):
    monkeypatch.setattr("npn_proofs.guard.trial.own_lines", lambda *_: [])
    trial = users_checks_on(yielding(KeyError(1)), 0)
    assert trial.failed == ("the code returns, but it raised KeyError: 1",)


def test_ctrl_c_is_no_failure_of_the_code(monkeypatch):
    # A job in the background of a shell ignores Ctrl-C, as a worker does.
    monkeypatch.setattr("signal.getsignal", lambda _: signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        users_checks_on(yielding(KeyboardInterrupt()), 0)


def test_a_skipped_case_counts_none_of_its_checks():
    assert users_checks_on(yielding(HOLDS, UnsatisfiedAssumption()), 0) == Trial(is_skipped=True)


@pytest.mark.parametrize("later", [UnsatisfiedAssumption(), KeyError(), "no check"])
def test_what_comes_later_does_not_excuse_a_check_that_failed(later):
    assert users_checks_on(yielding(FAILS, later), 0)[:2] == (1, ("b",))


@pytest.mark.parametrize("result", [None, True, "it holds", HOLDS])
def test_a_body_that_returns_no_checks_is_bad_input(result):
    claim = claim_of(lambda _: result)
    why = f"its body must yield checks, but it returned {reprlib.repr(result)}"
    with refused(f"{claim.location}: runs: {why}", FaultyClaim):
        users_checks_on(claim, 0)


@pytest.mark.parametrize(
    ("step", "shown"),
    [(True, "True"), ((True, "a"), "(True, 'a')"), (Check("a", True), "Check('a', True)")],
)
def test_a_body_that_yields_anything_but_a_check_of_a_truth_is_bad_input(step, shown):
    claim = yielding(HOLDS, step)
    why = f'its body must yield a Check(True or False, "what should hold"), not {shown}'
    with refused(f"{claim.location}: runs: {why}", FaultyClaim):
        users_checks_on(claim, 0)


def test_a_claim_without_a_file_is_named_by_its_id():
    assert str(faulty(claim_of(len), "why")) == "runs: why"


def test_the_place_is_in_the_bodys_own_file_even_if_that_is_installed():
    code = compile("lambda _: 1 / 0", f"{Path(np.__file__).parent}/installed.py", "eval")
    (clause,) = users_checks_on(claim_of(eval(code)), 0).failed
    assert clause.endswith("(installed.py, line 1)")


def test_the_place_may_be_in_another_file_of_the_users():
    divide = eval(compile("lambda n: 1 / n", "/mine/helper.py", "eval"))
    (clause,) = users_checks_on(claim_that(divide, int), 0).failed
    assert clause.endswith("(helper.py, line 1)")
