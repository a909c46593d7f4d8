"""The decorators keep all that they are given, and a claim answers for its own body."""

import os
import pickle
from dataclasses import fields
from functools import partial
from pathlib import Path

import pytest

import npn
from npn.deadline import OutOfTime
from npn_spec import claims
from npn_spec.claims import cited, claim
from npn_spec.language.meaning import Instance
from npn_spec.run_claims import Check, run_claim
from tests.spec.language.support import NAMES, refused

pytestmark = pytest.mark.trusted


def implication(case):
    """If a,
    then b.

    More words.

    And more.
    """
    case.given("first", case.bit("a"))
    case.given("third", case.bit("c"))
    return {"second": case.bit("b")}


@run_claim("other", over=[1])
def another(n):
    yield Check(True, "nothing")


@run_claim("parity", over=[1, 2])
def parity(n):
    """It is even."""
    yield Check(n > 0, "positive")
    yield Check(n % 2 == 0, "even")


def without_source(expression):
    return eval(f"lambda case: {expression}", NAMES)


def values(made):
    return {field.name: getattr(made, field.name) for field in fields(made) if field.compare}


def test_a_claim_keeps_its_arguments():
    plain = values(claim("my.id-1")(implication))
    assert plain == {
        "id": "my.id-1",
        "place": "",
        "summary": "If a, then b.",
        "expect": "bounded",
        "uses": (),
        "slow": False,
        "caveat": "",
        "body": implication,
        "domains": ("boolean", "real"),
    }
    given = {"place": 4, "expect": "proved", "uses": ["x"], "domains": ["real"] * 2, "slow": True}
    given |= {"caveat": "only so"}
    kept = {"place": "4", "uses": ("x",), "domains": ("real",)}
    assert values(claim("my.id-1", **given)(implication)) == plain | given | kept


def test_domains_may_come_from_an_iterator():
    assert claim("c", domains=iter(["real"]))(implication).domains == ("real",)


def test_a_cited_claim_has_nothing_to_check():
    made = cited("c", place="Lemma 2", summary="So.", reason="Theirs")
    assert (made.id, made.place, made.summary, made.reason) == ("c", "Lemma 2", "So.", "Theirs")
    assert made.expect == "cited"
    assert (made.source, made.location, made.formula, made.premises) == ("", "", "", ())
    assert made.unmet_premises(None, ()) == made.failed_clauses(None) == []


@pytest.mark.parametrize(
    ("id", "arguments", "message"),
    [
        (implication, {}, 'a claim needs an id, as in @claim("my.claim")'),
        ("../c", {}, "a claim's id is letters, digits, dots and dashes, not '../c'"),
        ("c", {"expect": "true"}, "c: expect one of proved, bounded, tested, refuted, cited"),
        ("c", {"domains": []}, "c: domains is a list of 'boolean', 'real' or both"),
        ("c", {"domains": None}, "c: domains is a list of 'boolean', 'real' or both"),
        ("c", {"domains": "real"}, "c: domains is a list of 'boolean', 'real' or both"),
    ],
)
def test_a_bad_argument_is_refused(id, arguments, message):
    with refused(message):
        claim(id, **arguments)(implication)


def test_an_id_must_be_text():
    with refused("a claim's id is letters, digits, dots and dashes, not 1"):
        cited(1, place="", summary="", reason="")


def test_a_symbolic_claim_names_what_is_false_of_a_case():
    made = claim("c")(implication)
    case = Instance(None, {"a": False, "b": False, "c": False})
    assert made.premises == ("first", "third")
    assert made.unmet_premises(case, ["third"]) == ["first"]
    assert made.failed_clauses(case) == ["second"]


@pytest.mark.parametrize(
    ("domains", "network"),
    [(["boolean"], "boolean network"), (["real"], "network"), (["boolean", "real"], "network")],
)
def test_the_formula_says_if_only_boolean_networks_are_checked(domains, network):
    made = claim("c", domains=domains)(without_source("case.network()(ONES)"))
    assert made.formula == f"for every {network} f\n  then  f(ones)"


def test_a_claim_that_runs_code_names_the_checks_that_fail():
    assert [parity.failed_clauses(n) for n in (2, 1, -1)] == [[], ["even"], ["positive", "even"]]


def test_a_claim_that_runs_code_is_pickled_by_its_id():
    assert pickle.loads(pickle.dumps(parity)) is parity


def test_a_claim_shows_its_source_where_it_has_one():
    def body(case):
        return case

    assert claim("c")(body).source == "def body(case):\n    return case\n"
    assert claim("c")(without_source("case")).source == ""
    assert claim("c")(partial(body)).source == claim("c")(partial(body)).location == ""


def test_a_location_is_relative_to_the_package_or_else_to_the_working_folder():
    def located_in(file):
        return claim("c")(eval(compile("\nlambda case: case", file, "eval"))).location

    assert located_in(Path(claims.__file__).with_name("new.py")) == "npn_spec/new.py, line 2"
    assert located_in(Path.cwd() / "mine/new.py") == "mine/new.py, line 2"


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("case.bit('')", "line 4: c: the name of a choice must be one word, not ''"),
        ("1 / 0", "line 4: c: ZeroDivisionError: division by zero"),
        ("__import__('sys').exit(0)", "line 4: c: SystemExit: 0"),
        (
            "None",
            "line 1: c: a claim must return a truth built from its choices, "
            "or a dict of named ones",
        ),
    ],
)
@pytest.mark.parametrize("file", ["/mine.py", str(Path(npn.__file__).with_name("installed.py"))])
def test_an_error_in_a_body_names_the_users_last_line(fault, message, file):
    source = (
        f"def body(case):\n    return (lambda: helper(case))()\ndef helper(case):\n return {fault}"
    )
    names = {}
    exec(compile(source, file, "exec"), names)
    with refused(f"{os.path.relpath(file)}, {message}"):
        _ = claim("c")(names["body"]).statement


def test_running_out_of_time_is_no_fault_of_the_body():
    def body(case):
        raise OutOfTime

    with pytest.raises(OutOfTime):
        _ = claim("c")(body).statement
