"""Faults to plant: in our learner, and in the example of docs/your-algorithm.md."""

import inspect
import textwrap
from collections.abc import Callable
from contextlib import contextmanager
from typing import NamedTuple

from npn.formats.python_code import load_module
from npn.learner import decomposition, problem
from npn.learner.paper import candidates, preparation, recursion, sibling_tests
from tests.support import EXAMPLES

formulas = load_module(str(EXAMPLES / "formulas.py"))


class Fault(NamedTuple):
    name: str
    function: Callable
    edits: dict[str, str]
    """Each piece of the function's source, with what stands in its place."""

    @contextmanager
    def planted(self):
        source = textwrap.dedent(inspect.getsource(self.function))
        for old, new in self.edits.items():
            assert source.count(old) == 1, f"{self.name}: {old!r} is not in the source once"
            source = source.replace(old, new)
        made, sound = {}, self.function.__code__
        exec("from __future__ import annotations\n" + source, dict(self.function.__globals__), made)
        self.function.__code__ = made[self.function.__name__].__code__
        try:
            yield
        finally:
            self.function.__code__ = sound


_FIGURE_4, _FIGURE_5 = recursion.find_consistent_npn, candidates.repaired_candidates

IN_OUR_LEARNER = [
    Fault("No input is negated", preparation.oriented, {"if is_on_at_low:": "if False:"}),
    Fault(
        "A subnetwork fires at the code 1",
        decomposition.Decomposition.outer,
        {"on=x_i.high": "on=1"},
    ),
    Fault(
        "A number gets no cut-off of its own",
        decomposition.Decomposition.is_trivial,
        {" and self.problem.is_boolean(self.i)": ""},
    ),
    Fault(
        "A scan skips a row between batches",
        problem.Problem.first_row,
        {"start += size": "start += size + 1"},
    ),
    Fault(
        "A scan ends after 28 rows",
        problem.Problem.first_row,
        {"start < len(self.sample)": "start < min(len(self.sample), 28)"},
    ),
    Fault("Outer halves are taken oldest first", _FIGURE_4, {".pop()": ".pop(0)"}),
    Fault(
        "Elimination makes one pass",
        preparation.eliminate,
        {"problem = smaller": "return smaller"},
    ),
    Fault(
        "The ninth unit takes the first's name",
        _FIGURE_4,
        {"next(names)": "f'u{len(units) % 8 + 1}'"},
    ),
    Fault(
        "Only three variables start a group",
        _FIGURE_5,
        {"range(len(problem))": "range(min(len(problem), 3))"},
    ),
    Fault("Figure 8 is left out", _FIGURE_5, {"yield find_decomp_2(problem, justifying, i)": ""}),
    Fault("Figure 7 is left out", _FIGURE_5, {"yield find_decomp_1(problem, justifying, i)": ""}),
    Fault("Pairs are not tried", _FIGURE_5, {"yield from pairs(problem, justifying)": ""}),
    Fault(
        "Figure 7 is not repaired",
        sibling_tests.find_decomp_1,
        {"members |= corners == ONLY_I": ""},
    ),
]

IN_THE_EXAMPLE = [
    Fault("A pair is noted one way round", formulas.and_pairs, {"(x, y), (y, x)": "(x, y)"}),
    Fault("An AND needs only two ones", formulas.learn, {"len(sources) if": "2 if"}),
    Fault(
        "Only x must be needed in a pair",
        formulas.and_pairs,
        {" and not is_true(ones - {y})": ""},
    ),
    Fault(
        "An input joins only one part",
        formulas.parts,
        {"y) for y in part)]": "y) for y in part)][:1]"},
    ),
    Fault(
        "Terms are found anew for each pair",
        formulas.and_pairs,
        {"found[x][1]": "terms(is_true, everything)[x][1]"},
    ),
    Fault(
        "Unread inputs join the formula",
        formulas.gates,
        {"formula(list(found),": "formula(sorted(everything),"},
    ),
    Fault("A gate keeps eight branches", formulas.formula, {"in branches]": "in branches[:8]]"}),
    Fault(
        "Gates below depth 8 are lost",
        formulas.gates,
        {
            "walk(node):": "walk(node, depth=1):",
            "isinstance(node, int)": "isinstance(node, int) or depth > 8",
            "walk(branch)": "walk(branch, depth + 1)",
        },
    ),
    Fault("The 13th gate takes the first's name", formulas.learn, {"(units) +": "(units) % 12 +"}),
    Fault("The 16th input is always 0", formulas.gates, {"x in ones": "x in ones and x < 15"}),
    Fault(
        "The constant 0 is not looked for",
        formulas.terms,
        {" or not is_true(everything):": ":"},
    ),
]
