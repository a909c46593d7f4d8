"""The public surface as plain data: names and their parameters, commands, options and claim ids."""

import dataclasses
import importlib
import inspect

import click

import npn.cli
import npn_proofs.cli
from npn_spec import catalog, claim
from tests.support import DATA

MODULES = [
    "npn",
    "npn.decide",
    "npn.estimator",
    "npn.reductions",
    "npn_proofs.strategies",
    "npn_proofs.testing",
    "npn_spec",
]
OPERATORS = [
    f"__{name}__"
    for name in ("call", "getitem", "and", "or", "invert", "add", "sub", "mul", "neg", "abs")
]


def public_objects():
    """Every exported name, and the values that a claim's body is handed."""
    found = {}
    for module in map(importlib.import_module, MODULES):
        found |= {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    return found | {f"<{name}>": type(value) for name, value in _symbolic_values().items()}


def _symbolic_values():
    values = {}

    @claim("surface")
    def body(case):
        f, p = case.network(), case.assignment("p")
        values.update(
            unit=f,
            assignment=p,
            input=case.input("x"),
            inputs=case.inputs("W"),
            family=case.assignment_for_each_input("a"),
            number=case.number("n"),
            projection=case.project(f, onto=[], at=p),
        )
        return f(p)

    @claim("surface.models")
    def other_body(case):
        model = case.model(npn.Network([npn.Input("x", "boolean")], [], "x"))
        values.update(model=model, row=case.row("row", of=model))
        triage = case.model(npn.load_rule(DATA / "frozen/rule-1.json"))
        values.update(category=triage(case.row("patient", of=triage)))
        return model(values["row"])

    assert body.statement
    assert other_body.statement
    return values


def members(cls):
    """The methods, properties and fields that our own packages give a class."""
    if cls is npn.Model:
        return ["fields", "names", "predict", "score"]
    ours = [each for each in cls.__mro__ if each.__module__.startswith("npn")]
    # What all terms share is the engines' business, and was never in the manual.
    ours = [each for each in ours if each.__name__ not in ("Term", "Symbol")]
    names = {name for each in ours for name in [*vars(each), *inspect.get_annotations(each)]}
    return sorted(name for name in names if name in OPERATORS or not name.startswith("_"))


def parameters(function):
    """Each as its name, how it may be passed, and its default if it has one."""
    return [
        [each.name, each.kind.name, *([] if each.default is each.empty else [repr(each.default)])]
        for each in inspect.signature(function).parameters.values()
    ]


def python_surface():
    surface = {}
    for name, value in public_objects().items():
        is_class = inspect.isclass(value)
        is_built_by_users = is_class and not name.startswith("<") and value is not npn.Model
        has_own_init = is_class and (dataclasses.is_dataclass(value) or "__init__" in vars(value))
        is_called = inspect.isfunction(value) or (is_built_by_users and has_own_init)
        surface[name] = parameters(value) if is_called else None
        for member in members(value) if is_class else ():
            found = getattr(value, member, None)
            surface[f"{name}.{member}"] = parameters(found) if inspect.isfunction(found) else None
    return surface


def command_surface():
    """Each command's arguments by position, and its options by each of their spellings."""
    surface = {}
    waiting = [("npn", npn.cli.main), ("npn-audit", npn_proofs.cli.main)]
    for path, command in waiting:
        if isinstance(command, click.Group):
            waiting += [(f"{path} {name}", each) for name, each in command.commands.items()]
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        for position, argument in enumerate(arguments):
            surface[f"{path} <{position}>"] = {"required": argument.required}
        for option in (each for each in command.params if isinstance(each, click.Option)):
            for spelling in [*option.opts, *option.secondary_opts]:
                surface[f"{path} {spelling}"] = {
                    "required": option.required,
                    "flag": option.is_flag,
                    "choices": sorted(getattr(option.type, "choices", [])),
                }
    return surface


def claim_surface():
    return {each.id: list(each.premises) for each in catalog.built_in_claims()}
