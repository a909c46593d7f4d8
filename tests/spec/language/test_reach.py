"""Which code is the user's, and which of its variables a body can reach."""

import json
import sys
from pathlib import Path
from types import ModuleType

import pytest

import npn
import npn_proofs.run.scope
from npn_spec import claim
from npn_spec.language import helpers
from npn_spec.language.helpers import Reach, is_installed, is_own
from npn_spec.language.snapshots import Snapshot
from npn_spec.language.surroundings import Surroundings

pytestmark = pytest.mark.trusted


def names_reached_by(body):
    return [variable.name for variable, _ in Reach(body).variables.values()]


@pytest.mark.parametrize(
    ("file", "own", "installed"),
    [
        (npn.__file__, False, False),
        (helpers.__file__, False, False),
        (json.__file__, False, True),
        (pytest.__file__, False, True),
        ("<frozen os>", False, True),
        ("<string>", False, True),
        ("/cells/mine.py", True, False),
        (__file__, True, False),
    ],
)
def test_a_file_is_the_users_or_ours_or_a_librarys(file, own, installed):
    assert (is_own(file, None), is_installed(file)) == (own, installed)


def test_the_file_of_a_body_is_the_users_wherever_it_lies():
    assert is_own(json.dumps.__code__.co_filename, json.dumps)
    assert is_own(json.encoder.__file__, json.JSONEncoder().encode)


@pytest.mark.parametrize(
    ("module", "is_followed"), [("__main__", True), ("never_imported", True), ("json", False)]
)
def test_a_class_is_followed_unless_it_is_a_librarys(module, is_followed, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))  # as in a notebook
    made = type("Limits", (), {"__module__": module, "most": 1})
    assert ("most" in names_reached_by(lambda: made.most)) == is_followed


def test_a_package_with_one_folder_of_the_users_is_followed():
    package = ModuleType("spread")
    package.__path__, package.most = [json.__path__[0], "/cells/spread"], 1
    assert "most" in names_reached_by(lambda: package.most)


def test_a_name_is_noted_once_however_it_is_reached(load):
    module = load("import mine\nn = 1\ndef body(): return n + mine.n + body()")
    names = names_reached_by(module.body)
    assert names.count("n") == 1
    assert not {"__builtins__", "__name__"} & set(names)


def test_the_names_in_a_class_that_a_body_defines_are_reached(load):
    module = load("n = 1\ndef body():\n  class C: a = n")
    assert "n" in names_reached_by(module.body)


def test_a_package_that_a_body_imports_relatively_is_reached(load, monkeypatch):
    module = load("__package__ = 'ours'\ndef body():\n  from .limits import most")
    limits = load("most = 1")
    monkeypatch.setitem(sys.modules, "ours.limits", limits)
    assert "most" in names_reached_by(module.body)


def test_what_has_no_copy_is_still_itself_in_the_copy_of_what_holds_it():
    made = claim("c")(lambda case: True)
    parts = [object(), made, npn_proofs.run.scope.Scope(), json, json.JSONEncoder, json.dumps]
    holder = list(parts)
    snapshot = Snapshot(holder)
    holder.clear()
    assert all(a is b for a, b in zip(snapshot.as_it_was(), parts, strict=True))


def test_a_method_leads_to_its_function_though_its_class_has_another_by_now(load):
    module = load("class C:\n  def get(c): return 1\nheld = [C().get]\nC.get = lambda c: 2")
    snapshot = Snapshot(module.held)
    module.held.clear()
    assert snapshot.as_it_was()[0]() == 1


def test_the_values_for_a_claim_are_those_of_its_making(load):
    module = load("b, a = 'two', 'one'\ndef body(): return b + a")
    surroundings = Surroundings(module.body)
    module.a = "three"
    assert [each for each in surroundings.values if each] == ["one", "two"]


def test_a_cached_helper_is_allowed_if_its_own_names_stay_as_they_are(load):
    source = """
import functools, json
@functools.cache
def get(): return steady + late
steady, moving, dumps = 1, 1, functools.cache(json.dumps)
def body(): return get() + moving + len(dumps(0))
"""
    module = load(source)
    surroundings = Surroundings(module.body)
    module.moving, module.late = 2, 10
    with surroundings.restored() as body:
        assert body() == 13


def test_only_our_packages_are_ours_and_not_their_neighbours():
    assert is_own(str(Path(helpers.__file__).parents[2] / "mine.py"), None)


def test_two_functions_with_one_attribute_are_both_reached(load):
    module = load("def f(): pass\ndef g(): pass\nf.a = g.a = 1\ndef body(): return f.a + g.a")
    assert names_reached_by(module.body).count("a") == 2


def test_a_late_name_is_not_taken_for_one_that_a_library_or_an_object_sets_again(load):
    source = """
from npn_spec import claim
made = claim("c")(lambda case: case.number("x") >= Late.k + hook_impl)
class Late: k = 1
hook_impl = 1  # pytest, which is running this, sets such a name in a loop
for k in (1, 2): pass
"""
    assert load(source).made.formula.endswith(">= 2")


def test_a_claim_with_its_own_copy_does_not_excuse_the_changes_of_the_file(load):
    module = load("n = [1]\ndef body(): return n[0]")
    first, second = Surroundings(module.body), Surroundings(module.body)
    module.n[0] = 2
    for each in (first, second):
        with each.restored() as body:
            assert body() == 1
