"""A body reads its names as they were where its claim was made."""

import sys
import threading
from types import ModuleType

import cloudpickle
import numpy as np
import pytest

import npn
from npn_proofs.guard.trial import checks_on
from npn_proofs.run.scope import Scope
from npn_spec import catalog, claim, some_assignment
from npn_spec.language.case import record
from npn_spec.language.loops import loop_completes
from npn_spec.language.snapshots import Snapshot

pytestmark = pytest.mark.trusted

IMPORTS = "import functools, threading, types, numpy\nfrom npn_spec import *\nmade = []\n"


def making(reading):
    return f"made.append(claim('c')(lambda case: case.number('x') >= {reading}))"


def bounds(module):
    return [each.formula.rpartition(">= ")[2] for each in module.made]


@pytest.mark.parametrize(
    ("before", "reading", "change"),
    [
        ("n = 1", "n", "n = 2"),
        ("n = 1\ndef get(): return n", "get()", "n = 2"),
        ("def get(): return 1", "get()", "def get(): return 2"),
        ("n = 1", "globals()['n']", "n = 2"),
        ("n = 1", "eval('n')", "n = 2"),
        ("n = 1\ndef get():\n  exec('k = n', None, d := {})\n  return d['k']", "get()", "n = 2"),
        ("n = [1]", "n[0]", "n[0] = 2"),
        ("class C: a = 1", "C.a", "del C.a\nC.a = 2"),
        ("class C: a = 1\nC.__module__ = '__main__'", "C.a", "C.a = 2"),
        ("n = 1\ndef get(k=2): return get(0) if k else n", "get()", "n = 2"),
        ("n = {'a': {'b': 1}}", "n['a']['b']", "n['a']['b'] = 2"),
        ("n = numpy.array([1])", "int(n[0])", "n += 1"),
        ("n = types.SimpleNamespace(a=1, lock=threading.Lock())", "n.a", "n.a = 2"),
        ("class C: a = 1", "C.a", "C.a = 2"),
        ("class B: a = 1\nclass C(B): pass", "C().a", "B.a = 2"),
        ("class C:\n  def __call__(c): return n\nc, n = C(), 1", "c()", "n = 2"),
        ("class C:\n  def get(c): return c.a\nc = C()\nc.a, get = 1, c.get", "get()", "c.a = 2"),
        ("def f(): pass\nf.a = 1", "f.a", "f.a = 2"),
        ("n = [1]\ndef get(n=n): return n[0]", "get()", "n[0] = 2"),
        ("n = [1]\ndef get(*, n=n): return n[0]", "get()", "n[0] = 2"),
        ("n = 1\nget = functools.lru_cache(0)(lambda: n)", "get()", "n = 2"),
        ("n = 1\nget = functools.singledispatch(lambda _: n)", "get(0)", "n = 2"),
        ("n = 1\nheld = types.SimpleNamespace(get=lambda: n)", "held.get()", "n = 2"),
        ("fs = [lambda: 1]", "fs[0]()", "fs[0] = lambda: 2"),
        ("import mine\nn = 1", "mine.n", "n = 2"),
        ("n = 1\ndef get():\n  from mine import n\n  return n", "get()", "n = 2"),
    ],
)
def test_what_changes_after_a_claim_does_not_change_it(load, before, reading, change):
    module = load("\n".join([IMPORTS, before, making(reading), change, making(reading)]))
    assert bounds(module) == ["1", "2"]
    assert eval(reading, vars(module)) == 2  # and the module has its own values back


@pytest.mark.parametrize("scope", ["", "global n"])
def test_each_claim_of_a_loop_has_its_own_turn(load, scope):
    loop = f"def make():\n  {scope}\n  for n in (1, 2):\n    {making('n')}\n  del n\nmake()"
    module = load(IMPORTS + loop)
    assert bounds(module) == ["1", "2"]
    assert not hasattr(module, "n")


def test_an_attribute_that_is_deleted_below_a_claim_is_back_only_for_the_claim(load):
    module = load(IMPORTS + f"class C: a = 1\n{making('C.a')}\ndel C.a")
    assert bounds(module) == ["1"]
    assert not hasattr(module.C, "a")


def test_a_variable_that_is_deleted_below_a_claim_is_back_only_for_the_claim(load):
    module = load(IMPORTS + f"def make(n):\n  {making('n')}\n  del n\nmake(1)")
    assert bounds(module) == ["1"]
    with pytest.raises(NameError):
        record(module.made[0].body)


def test_a_helper_may_stand_below_the_claims_and_still_reads_their_turn(load):
    source = f"for n in (1, 2):\n  {making('get()')}\ndef get(): return n + more\nmore = 10"
    assert bounds(load(IMPORTS + source)) == ["11", "12"]


def test_a_body_that_is_an_object_is_kept_as_it_was(load):
    source = """
class Body:
    def __call__(self, case): return case.number("x") >= self.n
body = Body()
for body.n in (1, 2):
    made.append(claim("c")(body))
"""
    assert bounds(load(IMPORTS + source)) == ["1", "2"]


def test_a_package_of_the_users_is_followed_from_an_import_inside_the_body(load, monkeypatch):
    package = ModuleType("ours")
    package.__path__, package.n = ["/cells/ours"], 1
    monkeypatch.setitem(sys.modules, "ours", package)
    get = "__package__ = 'ours'\ndef get():\n  from . import n\n  return n\n"
    module = load(IMPORTS + get + making("get()"))
    package.n = 2
    assert bounds(module) == ["1"]


@pytest.mark.parametrize(
    "source",
    [
        f"{making('n')}\nn = 1\nn = 2",
        f"for k in (1, 2):\n  {making('n')}\n  n = k",
        f"{making('get()')}\ndef get(): return n\nfor n in (1, 2): pass",
        f"def make():\n  {making('n')}\n  n = 1\n  n = 2\nmake()",
        f"def make():\n  global n\n  {making('n')}\n  n = 1\n  n = 2\nmake()",
        "made.append(run_claim('c', over=[1])(lambda k: [Check(k < n, 'less')]))\nn = 0\nn = 2",
    ],
)
def test_a_name_that_gets_several_values_only_afterwards_is_refused(load, source):
    with pytest.raises(npn.InvalidInput, match=r"line \d+: c: n has no value"):
        catalog.record_all(load(IMPORTS + source).made[:1])


RUNS = """
calls = 0
def below(k):
    global calls
    calls += 1
    return k < n
cases = [1]
for n in (1, 2):
    @run_claim("c", over=cases)
    def body(k):
        yield Check(below(k), f"call {calls + 1}")
        yield Check(False, f"{calls} so far")
    made.append(body)
cases.append(5)
"""


def test_a_claim_that_runs_code_has_its_own_names_and_keeps_what_it_does_to_them(load):
    first, second = load(IMPORTS + RUNS).made
    assert checks_on(first, 1).failed == ("call 2", "1 so far")
    assert checks_on(second, 1).failed == ("1 so far",)
    assert checks_on(first, 0).failed == ("2 so far",)
    assert first.over == [1]


def test_a_claim_takes_its_names_to_another_process():
    names = {"__name__": "__main__"}
    exec(compile(IMPORTS + RUNS, "/cells/script.py", "exec"), names)
    first, second = cloudpickle.loads(cloudpickle.dumps(names["made"]))
    assert [len(checks_on(each, 1).failed) for each in (first, second)] == [2, 1]


def test_a_black_box_reads_the_names_of_its_claim(load):
    source = """
def box(x0): return x0 >= n
for n in (1, 2):
    @claim("c", expect="tested")
    def body(case):
        model = case.model(box, within=numpy.array([[0], [3]]))
        return model(case.row("p", of=model))
    made.append(body)
"""
    boxes = [each.statement.models[0] for each in load(IMPORTS + source).made]
    assert [box.outcome({"x0": 1}) for box in boxes] == [True, False]


def test_claims_may_share_a_log_but_see_no_later_change_of_the_file(load):
    source = "log = [1]\ndef get(): return log.append(0) or log[0]\n" + f"{making('get()')}\n" * 4
    module = load(IMPORTS + source)
    assert [each.formula[-1] for each in module.made[:3]] == ["1"] * 3
    assert module.log == [1, 0, 0, 0]
    module.log[0] = 2
    assert bounds(module) == ["1"] * 4


def test_a_change_by_one_claim_is_no_excuse_for_a_claim_that_was_made_on_another_value(load):
    get = "log = [1]\ndef get(): return log.append(0) or log[0]\n"
    first, second = load(IMPORTS + get + f"{making('get()')}\nlog[0] = 2\n{making('get()')}").made
    assert [each.formula[-1] for each in (second, first)] == ["2", "1"]


def test_the_context_of_a_claim_may_be_entered_again_from_inside(load):
    module = load(IMPORTS + f"n = 1\n{making('n')}\nn = 2")
    (made,) = module.made
    with made.as_it_was_made() as body:
        module.n = 3
        with made.as_it_was_made() as again:
            assert (again, module.n) == (body, 3)
    assert module.n == 2


def test_a_value_that_has_not_changed_is_not_copied():
    value = [np.arange(3), threading.Lock(), object(), len]
    snapshot = Snapshot(value)
    assert snapshot.as_it_was() is value
    value.append(1)
    assert snapshot.as_it_was()[1:] == value[1:-1]


def test_a_value_that_is_too_deep_to_copy_is_kept_as_it_is():
    deep = []
    for _ in range(100_000):
        deep = [deep]
    assert Snapshot(deep).as_it_was() is deep


def test_an_estimator_of_ours_is_copied_and_a_network_is_not():
    from npn.estimator import NetworkClassifier

    network = npn.Network([npn.Input("x", "boolean")], [], "x")
    estimator = NetworkClassifier(network)
    snapshot = Snapshot(estimator)
    estimator.oracle = None
    assert snapshot.as_it_was().oracle is network


@pytest.mark.parametrize(
    "fixed", [lambda: 1, int, np, npn.Input("x"), claim("c")(lambda case: True), Scope()]
)
def test_code_and_our_own_values_are_kept_and_not_copied(fixed):
    assert Snapshot(fixed).kept == [fixed]


@pytest.mark.parametrize(
    "quantifier",
    [
        lambda f, inside: some_assignment(inside),
        lambda f, inside: f.inputs.all(inside),
        lambda f, inside: f.inputs.any(inside),
        lambda f, inside: f.inputs.where(inside).size >= 1,
        lambda f, inside: f.all_units(inside),
        lambda f, inside: f.any_unit(inside),
        lambda f, inside: loop_completes(
            over=f.inputs, start=None, stop=inside, step=None, invariant=None
        ),
    ],
)
@pytest.mark.parametrize(
    "slip", [lambda case: case.bit("b"), lambda case: case.given("b", True) or True]
)
def test_a_choice_or_a_premise_inside_a_quantifier_is_refused(quantifier, slip):
    with pytest.raises(npn.InvalidInput, match="'b' inside a quantifier"):
        record(lambda case: quantifier(case.network(), lambda *_: slip(case)))
    assert record(lambda case: case.bit("b")).choices  # and the refusal leaves nothing behind


def test_a_choice_may_follow_a_quantifier():
    assert record(lambda case: some_assignment(case.network()) & case.bit("b")).choices


@pytest.mark.parametrize("first", [True, False])
def test_lambdas_of_one_line_are_each_watched_as_themselves(load, first):
    pair = ["(lambda c: c.bit('a') is c.bit('b'))", "(lambda c: c.bit('b'))"]
    bodies = load(f"bodies = {', '.join(pair if first else pair[::-1])}").bodies
    slip, plain = bodies if first else bodies[::-1]
    assert record(plain).choices[0].name == "b"
    with pytest.raises(npn.InvalidInput, match="whatever the symbols"):
        record(slip)


@pytest.mark.parametrize("test", ["a is a", "(1 if a is None else 0)"])
def test_code_without_a_source_may_have_no_is(test):
    body = eval(f"lambda case: (lambda a: a | ({test}))(case.bit('a'))")
    with pytest.raises(npn.InvalidInput, match="source cannot be read"):
        _ = claim("c")(body).statement
