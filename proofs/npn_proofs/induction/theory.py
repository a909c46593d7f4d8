"""Networks as trees, and eight facts about all of them. The definitions are trusted and tested."""

from __future__ import annotations

import re

from npn_proofs.induction.kernel import Theory

THEORY = Theory()
_define, _prove = THEORY.define, THEORY.by_induction
_A, _X, _G = {"a": "Assignment"}, {"x": "Input"}, {"g": "Tree"}
_AB = {"a": "Assignment", "b": "Assignment"}


def _passes(total: str) -> str:
    return f"(ite strict (> {total} threshold) (>= {total} threshold))"


def for_inputs_of(tree: str, formula: str, x: str = "z") -> str:
    patterns = [f"(has {tree} {x})", *re.findall(rf"\(at [ab] {re.escape(x)}\)", formula)[:1]]
    hints = " ".join(f":pattern ({pattern})" for pattern in patterns)
    return f"(forall (({x} Input)) (! (=> (has {tree} {x}) {formula}) {hints}))"


# What t hands to its parent.
_define(
    "value",
    _A,
    "Real",
    leaf="(at a y)",
    plus="(+ on.l on.r)",
    unit=f"(ite {_passes('on.body')} gain 0.0)",
)
# The weighted sum that the unit t receives, and its output.
_define("total", _A, "Real", leaf="0.0", plus="0.0", unit="(value body a)")
_define("fires", _A, "Bool", leaf="false", plus="false", unit=_passes("(value body a)"))
_define("is_unit", {}, "Bool", leaf="false", plus="false", unit="true")
# The input x, or the unit g, occurs in t.
_define("has", _X, "Bool", leaf="(= x y)", plus="(or on.l on.r)", unit="on.body")
_define("holds", _G, "Bool", leaf="false", plus="(or on.l on.r)", unit="(or (= t g) on.body)")
# x is a term of the sum t; x is a direct source of the unit t; the lowest unit of t above x.
_define("summand", _X, "Bool", leaf="(= x y)", plus="(or on.l on.r)", unit="false")
_define("fed_by", _X, "Bool", leaf="false", plus="false", unit="(summand body x)")
_define(
    "parent",
    _X,
    "Tree",
    leaf="t",
    plus="(ite (has l x) on.l on.r)",
    unit="(ite (summand body x) t on.body)",
)
# No input occurs twice; no unit has a negative weight in its parent.
_define(
    "read_once",
    {},
    "Bool",
    leaf="true",
    plus=f"(and on.l on.r {for_inputs_of('l', '(not (has r z))')})",
    unit="on.body",
)
_define(
    "no_negative_gain",
    {},
    "Bool",
    leaf="true",
    plus="(and on.l on.r)",
    unit="(and on.body (>= gain 0.0))",
)

_SAME, _AT_MOST = "(= (at a z) (at b z))", "(<= (at a z) (at b z))"
_RISES = "(and (<= (value t a) (value t b)) (=> (fires t a) (fires t b)))"

SOURCES = _prove("sources", _X, "(=> (or (summand t x) (fed_by t x)) (has t x))")
"""A direct source occurs in the tree."""

PARENT = _prove(
    "parent",
    _X,
    """(=> (has t x) (or (and (summand t x) (not (is_unit t)))
      (and (holds t (parent t x)) (fed_by (parent t x) x))))""",
)
"""Every input of a unit has a parent there, which it feeds."""

SUBNETWORK = _prove(
    "subnetwork",
    _G,
    f"""(=> (holds t g) (and {for_inputs_of("g", "(has t z)")}
      (=> (read_once t) (read_once g)) (=> (no_negative_gain t) (no_negative_gain g))))""",
)
"""A subnetwork has only inputs of the whole, and inherits its properties."""

LOCAL = _prove(
    "local",
    _AB,
    f"""(=> {for_inputs_of("t", _SAME)}
      (and (= (value t a) (value t b)) (= (fires t a) (fires t b))))""",
)
"""A tree depends on its own inputs alone."""

MONOTONE = _prove(
    "monotone", _AB, f"(=> (and (no_negative_gain t) {for_inputs_of('t', _AT_MOST)}) {_RISES})"
)
"""Raising contributions cannot lower the output."""

CONTEXT = _prove(
    "context",
    _G | _AB,
    f"""(=> (and (read_once t) (no_negative_gain t) (holds t g) (=> (fires g a) (fires g b))
      {for_inputs_of("t", f"(or (has g z) {_AT_MOST})")}) {_RISES})""",
    plus=[
        *(MONOTONE.at(t=side, a="a", b="b") for side in "lr"),
        *(SUBNETWORK.at(t=side, g="g") for side in "lr"),
    ],
)
"""The rest of a network sees a subnetwork only through its output, and is monotone in it."""

LINEAR = _prove(
    "linear",
    _X | _AB,
    f"""(=> (and (read_once t) {for_inputs_of("t", f"(or (= z x) {_SAME})")}) (and
      (=> (summand t x) (= (- (value t a) (at a x)) (- (value t b) (at b x))))
      (=> (fed_by t x) (= (- (total t a) (at a x)) (- (total t b) (at b x))))))""",
    plus=[
        *(LOCAL.at(t=side, a="a", b="b") for side in "lr"),
        *(SOURCES.at(t=side, x="x") for side in "lr"),
    ],
)
"""A direct source moves its unit's sum by just its own change."""

THRESHOLD = _prove(
    "threshold", _AB, "(=> (<= (total t a) (total t b)) (=> (fires t a) (fires t b)))"
)
"""A unit that fires still does with a larger sum."""


def _at_three(formula: str) -> str:
    return f"(and {' '.join(f'(let ((z {x})) {formula})' for x in ('x1', 'x2', 'x3'))})"


def _near_c(a: str) -> str:
    return for_inputs_of("t", f"(or (= z x1) (= z x2) (= z x3) (= (at {a} z) (at c z)))")


def _linear_in(x: str) -> str:
    return f"""(=> (and (fed_by g {x}) {_at_three(f"(or (= z {x}) {_SAME})")})
      (= (- (total g a) (at a {x})) (- (total g b) (at b {x}))))"""


NEARBY = THEORY.corollary(
    "nearby",
    {"t": "Tree", "c": "Assignment", "x1": "Input", "x2": "Input", "x3": "Input"} | _G | _AB,
    f"""(=> (and (read_once t) (no_negative_gain t) (holds t g) {_near_c("a")} {_near_c("b")}) (and
      (=> {_at_three(f"(=> (has g z) {_AT_MOST})")} (=> (fires g a) (fires g b)))
      (=> (and {_at_three(f"(or (has g z) {_AT_MOST})")} (=> (fires g a) (fires g b))) {_RISES})
      {_linear_in("x1")} {_linear_in("x2")}))""",
    SUBNETWORK.at(t="t", g="g"),
    MONOTONE.at(t="g", a="a", b="b"),
    CONTEXT.at(t="t", g="g", a="a", b="b"),
    *(LINEAR.at(t="g", x=x, a="a", b="b") for x in ("x1", "x2")),
)
"""The facts above, for assignments that differ from `c` at three inputs at most.

It says nothing new. But its quantifiers each concern one assignment, not a pair, so a solver has
far fewer inputs to invent.
"""
