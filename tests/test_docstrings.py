"""Every public name explains itself and its arguments, and every example in a docstring runs."""

import ast
import dataclasses
import doctest
import inspect
import re
import textwrap
from functools import cached_property
from itertools import pairwise

import pytest

from tests import surface
from tests.support import ROOT

PUBLIC = surface.public_objects()
PACKAGES = [ROOT / "npn", ROOT / "spec/npn_spec", ROOT / "proofs/npn_proofs"]


def explains(docstring, name):
    """Whether the name stands in backticks, or heads an entry such as those under `Args:`."""
    in_backticks = rf"`\**{name}`"
    heads_an_entry = rf"^\s+(\**\w+, )*\**{name}(, \**\w+)*: \S"
    return bool(re.search(f"{in_backticks}|{heads_an_entry}", docstring, re.MULTILINE))


def parameter_names(function):
    return [name for name in inspect.signature(function).parameters if name not in ("self", "cls")]


def function_faults(function, label, *, must_name_parameters=True):
    if not function.__doc__:
        return [f"{label} has no docstring"]
    names = parameter_names(function) if must_name_parameters else []
    return [f"{label} omits {name}" for name in names if not explains(function.__doc__, name)]


def class_definitions(cls):
    """The source of the class and of its bases, since `__doc__` may be inherited or generated."""
    ours = [each for each in cls.__mro__ if each.__module__.startswith(("npn", cls.__module__))]
    return [ast.parse(textwrap.dedent(inspect.getsource(each))).body[0] for each in ours]


def fields_with_own_docstring(definition):
    for field, after in pairwise(definition.body):
        has_text = isinstance(after, ast.Expr) and isinstance(after.value, ast.Constant)
        if has_text and isinstance(field, ast.AnnAssign):
            yield field.target.id
        elif has_text and isinstance(field, ast.Assign):
            yield field.targets[0].id


def class_faults(cls, members, *, is_built_by_users=True):
    definitions = class_definitions(cls)
    docstrings = [ast.get_docstring(definition) or "" for definition in definitions]
    faults = [] if docstrings[0] else ["the class has no docstring"]
    names = []
    has_own_init = dataclasses.is_dataclass(cls) or "__init__" in vars(cls)
    if is_built_by_users and has_own_init:
        names += parameter_names(cls)
        docstrings.append(cls.__init__.__doc__ or "")
    for name in members:
        member = inspect.getattr_static(cls, name, None)
        if isinstance(member, property | cached_property):
            faults += function_faults(member, name, must_name_parameters=False)
        elif inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
            is_operator = name in surface.OPERATORS and name != "__call__"
            faults += function_faults(
                getattr(cls, name), name, must_name_parameters=not is_operator
            )
        elif not type(member).__module__.startswith("sklearn"):  # it adds members to a subclass
            names.append(name)
    documented = {name for each in definitions for name in fields_with_own_docstring(each)}
    unexplained = [
        name
        for name in dict.fromkeys(names)
        if name not in documented and not explains("\n".join(docstrings), name)
    ]
    return faults + [f"the class omits {name}" for name in unexplained]


@pytest.mark.parametrize("name", PUBLIC)
def test_the_public_name_is_explained(name):
    value = PUBLIC[name]
    if inspect.isclass(value):
        is_handed_to_claims = name.startswith("<")
        members = surface.members(value)
        assert class_faults(value, members, is_built_by_users=not is_handed_to_claims) == []
    else:
        assert function_faults(value, name, must_name_parameters=inspect.isfunction(value)) == []


@dataclasses.dataclass
class Careless:
    explained: int
    """By a docstring of its own."""
    forgotten: int

    @property
    def bare(self):
        pass

    def vague(self, rows, a, seed):
        """It takes a few rows, and a `seed`."""

    def clear(self, rows, *more):
        """It takes rows.

        Args:
            rows, *more: These.
        """


def test_each_way_to_leave_something_unexplained_is_noticed():
    assert class_faults(Careless, ["explained", "forgotten", "bare", "vague", "clear"]) == [
        "the class has no docstring",
        "bare has no docstring",
        "vague omits rows",
        "vague omits a",
        "the class omits forgotten",
    ]


def examples():
    """Each docstring with a `>>>`, read from the source so that no decorator can hide one."""
    for path in sorted(path for package in PACKAGES for path in package.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                docstring = ast.get_docstring(node) or ""
                if ">>>" in docstring:
                    name = getattr(node, "name", "module")
                    yield pytest.param(docstring, id=f"{path.relative_to(ROOT)}:{name}")


def failure_report(docstring):
    """An example starts without any names, as it would if a reader pasted it."""
    example = doctest.DocTestParser().get_doctest(docstring, {}, "the docstring", None, None)
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    assert runner.run(example, out=report.append).attempted > 0
    return "".join(report)


@pytest.mark.parametrize("docstring", list(examples()))
def test_the_example_prints_what_it_shows(docstring, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = failure_report(docstring)
    assert not report, report


@pytest.mark.parametrize("docstring", [">>> 1 + 1\n3", ">>> npn.Input('not imported').name\n..."])
def test_a_wrong_example_is_noticed(docstring):
    assert "Failed example" in failure_report(docstring)
