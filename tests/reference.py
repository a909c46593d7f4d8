"""`make reference` writes docs/reference.md from the docstrings of the public names."""

import importlib
import inspect
import re

from tests import surface
from tests.support import ROOT

PAGE = ROOT / "docs/reference.md"
RESULTS = {"Answer", "Case", "Fit", "HeldOut", "Model", "NormalForm", "Recovery", "Result", "Truth"}
"""The classes that users are handed, and do not build."""
OPENING = """\
# Python reference

`make reference` writes this page from the docstrings. `help()` on a name gives its arguments,
defaults and examples. Any other name is private, apart from the
[values of the claim language](claims.md#the-language).
"""


def first_sentence(value):
    paragraph = " ".join(inspect.getdoc(value).split("\n\n")[0].split())
    return re.split(r"(?<=[.?])\s+(?=[A-Z`])", paragraph)[0]


def parameter_names(value):
    """As one would write them in a call, or None if users do not call it."""
    is_class = inspect.isclass(value)
    is_result = is_class and (issubclass(value, Exception) or value.__name__ in RESULTS)
    if is_result or not (is_class or inspect.isfunction(value)):
        return None
    return [
        f"*{each.name}" if each.kind is each.VAR_POSITIONAL else each.name
        for each in inspect.signature(value).parameters.values()
    ]


def entry(name, value):
    parameters = parameter_names(value)
    call = name if parameters is None else f"{name}({', '.join(parameters)})"
    members = [
        f"`{member}`"
        for member in (surface.members(value) if inspect.isclass(value) else ())
        if member not in [*surface.OPERATORS, *(parameters or ())]
        and not is_added_by_sklearn(value, member)
    ]
    return f"- `{call}`: {first_sentence(value)}" + (
        f" It has {', '.join(members)}." if members else ""
    )


def is_added_by_sklearn(cls, member):
    return type(inspect.getattr_static(cls, member, None)).__module__.startswith("sklearn")


def section(module):
    values = {name: getattr(module, name) for name in module.__all__}
    names = [name for name in values if not inspect.ismodule(values[name])]
    functions_first = sorted(names, key=lambda name: (not inspect.isfunction(values[name]), name))
    entries = [entry(name, values[name]) for name in functions_first]
    return "\n".join([f"## {module.__name__}", "", *entries, ""])


def page():
    return "\n".join([OPENING, *map(section, map(importlib.import_module, surface.MODULES))])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
