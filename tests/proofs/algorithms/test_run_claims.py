"""`run_claim` keeps its arguments, refuses bad ones, and makes a claim that a worker can find."""

import importlib
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from itertools import count

import pytest
from hypothesis import strategies as st

from npn.formats.python_code import load_module
from npn_proofs.guard.trial import users_checks_on
from npn_spec import Check, Task, run_claim, run_claims
from tests.refusals import refused, refused_naming

pytestmark = pytest.mark.trusted


def parity(n):
    """It is even."""
    yield Check(n > 0, "positive")
    yield Check(n % 2 == 0, "even")


def values(made):
    kept = {field.name: getattr(made, field.name) for field in fields(made)}
    del kept["surroundings"]
    return kept | {"prepare": made.prepare(), "origin": None}


def test_a_claim_keeps_its_arguments():
    plain = values(run_claim("r", over=[1])(parity))
    assert plain == {
        "id": "r",
        "place": "",
        "summary": "It is even.",
        "expect": "tested",
        "uses": (),
        "slow": False,
        "caveat": "",
        "body": parity,
        "over": [1],
        "case_timeout": 30,
        "prepare": (),
        "limits": (),
        "raises": (),
        "origin": None,
    }
    given = {"place": 1, "expect": "refuted", "uses": ["x"], "caveat": "only so", "slow": True}
    made = run_claim("r", over=[1], case_timeout=0.5, **given)(parity)
    assert values(made) == plain | given | {"uses": ("x",), "place": "1", "case_timeout": 0.5}
    assert made.failed_clauses(3) == ["even"]


def test_only_our_own_claims_are_over_a_type_and_have_no_time_limit(monkeypatch):
    with refused_naming("r:", "strategy"):
        run_claim("r", over=Task)(parity)
    monkeypatch.setattr(parity, "__module__", "npn_spec.hgm")
    assert run_claim("r", over=Task)(parity).case_timeout is None


@pytest.mark.parametrize("body", [eval("lambda n: []", {}), str.split], ids=["eval", "method"])
def test_a_body_without_a_module_is_a_users(body):
    assert run_claim("r", over=[1])(body).case_timeout == 30


@pytest.mark.parametrize("over", [st.none(), (1,), range(10**6)], ids=["strategy", "one", "most"])
def test_a_strategy_or_a_sequence_is_kept_as_it_is(over):
    assert run_claim("r", over=over)(parity).over is over


def test_an_iterator_is_listed():
    assert run_claim("r", over=iter([1, 2]))(parity).over == [1, 2]


NO_CASES = "r: over takes a Hypothesis strategy, such as tasks(), or a list of cases"
NO_TIME = "r: case_timeout is a positive number of seconds"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"id": parity}, 'a claim needs an id, as in @run_claim("my.claim", over=...)'),
        *(({"over": over}, NO_CASES) for over in ("ab", {1}, {1: 2}, 5, parity)),
        *(({"case_timeout": seconds}, NO_TIME) for seconds in (0, None, "1", float("nan"))),
        ({"over": []}, "r: a list has from 1 to 3 cases"),
        ({"over": range(4)}, "r: a list has from 1 to 3 cases"),
        ({"over": count()}, "r: a list has from 1 to 3 cases"),
    ],
)
def test_bad_arguments_are_refused(monkeypatch, arguments, message):
    monkeypatch.setattr(run_claims, "MAX_LISTED_CASES", 3)
    with refused(message):
        run_claim(**{"id": "r", "over": [1]} | arguments)


def test_each_body_reads_a_variable_as_it_was_when_its_claim_was_made():
    def make():
        return run_claim("r", over=[1])(lambda n: [Check(n < bound, "small")])

    bound = 1
    first = make()
    bound = 2
    assert [users_checks_on(each, 1).failed for each in (first, make())] == [("small",), ()]


SOURCE = """
import threading
from npn_spec import run_claim
print("importing")
def make(lock=threading.Lock()):
    return run_claim("mine", over=[1])(lambda _: [lock])
made = make()
"""


@pytest.fixture
def file(tmp_path, monkeypatch):
    """Its claim cannot be pickled."""
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    (tmp_path / "own_claims.py").write_text(SOURCE)
    yield tmp_path / "own_claims.py"
    as_in_a_new_process()


def as_in_a_new_process():
    for name in [name for name in sys.modules if name.endswith("own_claims")]:
        del sys.modules[name]


@pytest.mark.parametrize("by_name", [True, False])
def test_another_process_imports_the_claims_file_anew_and_quietly(file, capsys, by_name):
    made = (importlib.import_module(file.stem) if by_name else load_module(str(file))).made
    sent = pickle.dumps(made)
    as_in_a_new_process()
    capsys.readouterr()
    there = pickle.loads(sent)
    assert (there.id, there.origin, there is made) == ("mine", made.origin, False)
    assert capsys.readouterr() == ("", "importing\n")


def test_a_module_may_be_installed_at_another_path_there(file):
    made = importlib.import_module(file.stem).made
    assert sent(made, file="/elsewhere.py") is made


def sent(claim, **origin):
    return pickle.loads(pickle.dumps(replace(claim, origin=claim.origin._replace(**origin))))


def test_only_our_own_module_may_stand_for_another_file_that_is_there_too(file):
    ours = importlib.import_module("npn_spec.invariants.queries").queries_stay_in_the_domain
    assert sent(ours, file=str(file)) is ours
    made, namesake = importlib.import_module(file.stem).made, file.with_name("other_own_claims.py")
    namesake.write_text(SOURCE)
    assert sent(made, file=str(namesake)).origin.file == str(namesake)
    assert sys.modules[file.stem].__file__ == str(namesake)


def test_two_claims_with_one_id_are_told_apart(file):
    file.write_text(SOURCE + "second = make()")
    module = importlib.import_module(file.stem)
    assert sent(module.made) is module.made
    assert sent(module.second) is module.second


def test_a_claim_that_the_import_does_not_make_again_is_refused(file):
    made = importlib.import_module(file.stem).made
    with refused_naming(file, "mine"):
        sent(made, number=1)
    with refused_naming(file, "other"):
        sent(replace(made, id="other"))
    with refused_naming("/gone.py", "mine"):
        sent(made, module="pickle", file="/gone.py")


@pytest.mark.parametrize(
    ("names", "is_registered"),
    [
        ({"__name__": "__main__", "__file__": "script.py"}, True),
        ({"__file__": "script.py"}, True),
        ({"__name__": "notebook"}, True),
        ({"__name__": "run_by_exec", "__file__": "script.py"}, False),
    ],
)
def test_a_script_or_a_notebook_is_not_imported_again(monkeypatch, names, is_registered):
    module = type(sys)("")
    del module.__name__
    vars(module).update(names)
    if is_registered:
        monkeypatch.setitem(sys.modules, names.get("__name__", "__main__"), module)
    exec(SOURCE, vars(module))
    assert module.made.origin is None


def test_a_claim_made_outside_any_import_is_sent_whole():
    with ThreadPoolExecutor() as threads:
        made = threads.submit(run_claim("r", over=[1]), parity).result()
    assert (made.origin, pickle.loads(pickle.dumps(made))) == (None, made)


def test_a_claim_that_a_script_makes_is_not_listed_in_a_module():
    exec(SOURCE, names := {})
    assert (names["made"].origin, run_claims._MADE in names) == (None, False)
