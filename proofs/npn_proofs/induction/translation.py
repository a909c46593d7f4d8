"""A goal about an arbitrary network, in the terms of the theory. This translation is trusted.

Each step is exact or makes the goal easier to meet, so a refutation covers the real goal.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn, TypeAlias

from npn.errors import Undecided
from npn_proofs.encoder import Encoder
from npn_proofs.goals import Goal
from npn_proofs.induction.theory import for_inputs_of
from npn_proofs.smtlib import ZERO, Formula, and_, equal, implies, ite, not_, or_, share_of, text
from npn_spec.language import networks, projections
from npn_spec.language.base import Term
from npn_spec.language.projections import Projection

Members: TypeAlias = Callable[[str], Formula]

ROOT = "root"
_BOUND = "?"  # begins the name of a bound input


class TreeEncoder(Encoder):
    """Sets are functions from an input to a formula; assignments are named constants."""

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal, {})
        self.script.lines += [
            f"(declare-const {ROOT} Tree)",
            "(declare-fun weight (Input) Real)",
            "(declare-fun is_boolean (Input) Bool)",
            f"(assert (and (is_unit {ROOT}) (read_once {ROOT})))",
        ]
        self.evaluated: dict[str, None] = {}
        """The assignments at which some unit is evaluated."""
        self.origins: dict[str, frozenset[str]] = {}
        """For each assignment, the chosen ones that it takes values from."""
        self.changes: dict[str, tuple[str, frozenset[str]]] = {}
        """For an assignment that changes a few listed inputs of another: that one, and those."""
        self._defined: dict[str, str] = {}

    def Root(self, term: networks.Root) -> str:
        return ROOT

    def InputSymbol(self, term: networks.InputSymbol) -> str:
        name = self.script.declare("x", "Input")
        self.script.require(f"(has {ROOT} {name})")
        return name

    def UnitSymbol(self, term: networks.UnitSymbol) -> str:
        name = self.script.declare("g", "Tree")
        self.script.require(f"(holds {ROOT} {name})")
        return name

    def Parent(self, term: networks.Parent) -> str:
        return f"(parent {ROOT} {self(term.child)})"

    def Same(self, term: networks.Same) -> Formula:
        return equal(self(term.left), self(term.right))

    def Weight(self, term: networks.Weight) -> str:
        return f"(weight {self(term.x)})"

    def Monotone(self, term: networks.Monotone) -> str:
        return f"(and (no_negative_gain {ROOT}) {for_inputs_of(ROOT, '(>= (weight z) 0.0)')})"

    def IsBoolean(self, term: networks.IsBoolean) -> str:
        return f"(is_boolean {self(term.x)})"

    def InputsSymbol(self, term: networks.InputsSymbol) -> Members:
        members = self.script.fresh("set")
        self.script.lines.append(f"(declare-fun {members} (Input) Bool)")
        return lambda x: f"({members} {x})"

    def Listed(self, term: networks.Listed) -> Members:
        return lambda x: or_(equal(x, self(member)) for member in term.members)

    def Descendants(self, term: networks.Descendants) -> Members:
        return lambda x: self(term.unit) == ROOT or f"(has {self(term.unit)} {x})"

    def Children(self, term: networks.Children) -> Members:
        return lambda x: equal(f"(parent {ROOT} {x})", self(term.unit))

    def Where(self, term: networks.Where) -> Members:
        return lambda x: self.bind({term.x.name: x})(term.condition)

    def Member(self, term: networks.Member) -> Any:
        return self(term.inputs)(self(term.x))

    def Subset(self, term: networks.Subset) -> Formula:
        smaller, larger = self(term.smaller), self(term.larger)
        return self._for_all(term, lambda x: implies(smaller(x), larger(x)))

    def AssignmentSymbol(self, term: object = None) -> str:
        name = self.script.declare("a", "Assignment")
        self._pointwise(name, share_of(f"(at {name} ?e)", "(weight ?e)", "(is_boolean ?e)"))
        self.origins[name] = frozenset([name])
        return name

    def Uniform(self, term: networks.Uniform) -> str:
        self._require_no_bound_input(term)
        return self._uniform(self(term.level))

    def Mix(self, term: networks.Mix) -> str:
        self._require_no_bound_input(term)
        outside = self(term.outside)
        name = self._mix(self(term.inputs), self(term.inside), outside)
        if isinstance(term.inputs, networks.Listed):
            base, changed = self.changes.get(outside, (outside, frozenset()))
            self.changes[name] = base, changed.union(map(self, term.inputs.members))
        return name

    def Coincide(self, term: networks.Coincide) -> Formula:
        a, b, on = self(term.left), self(term.right), self(term.on)
        return self._for_all(term, lambda x: implies(on(x), f"(= (at {a} {x}) (at {b} {x}))"))

    def Fires(self, term: networks.Fires) -> str:
        return self._fires(self(term.unit), self(term.at))

    def Agree(self, term: projections.Agree) -> Formula:
        """A bit that is true only if two corners agree, and false only if some point does not."""
        self._require_no_bound_input(term)
        onto = self(term.left.onto)

        def agree_at(point: str) -> Formula:
            left, right = (
                self._fires(self(side.unit), self._mix(onto, point, self(side.at)))
                if isinstance(side, Projection)
                else self(side)
                for side in term.parts
            )
            return equal(left, right)

        agree, wanted = self.script.declare("agree", "Bool"), self.goal.wanted[id(term)]
        if True in wanted:
            corners = [agree_at(self._uniform(end)) for end in (False, True)]
            self.script.require(implies(agree, and_(corners)))
        if False in wanted:
            self.script.require(or_([agree, not_(agree_at(self.AssignmentSymbol()))]))
        return agree

    def FamilySymbol(self, term: Term) -> NoReturn:
        raise Undecided("the induction engine handles neither families nor loops inside sets")

    Chosen = Completes = FamilySymbol

    def _require_no_bound_input(self, term: Term) -> None:
        """A term that gets a name of its own must mean one thing, not one for each input."""
        if any(str(self.values.get(name)).startswith(_BOUND) for name in term.free):
            raise Undecided("the induction engine cannot evaluate the network once for each input")

    def _fires(self, unit: str, assignment: str) -> str:
        self.evaluated[assignment] = None
        return f"(fires {unit} {assignment})"

    def _for_all(self, term: Term, holds_of: Callable[[str], Formula]) -> Formula:
        if self.goal.wanted[id(term)] == {False}:  # the solver may pick the input that fails
            x = self.script.declare("x", "Input")
            return implies(f"(has {ROOT} {x})", holds_of(x))
        x = self.script.fresh(f"{_BOUND}x")
        return for_inputs_of(ROOT, text(holds_of(x)), x)

    def _uniform(self, level: Formula) -> str:
        return self._assignment(ite(level, "(weight ?e)", ZERO), frozenset())

    def _mix(self, members: Members, inside: str, outside: str) -> str:
        value = ite(members("?e"), f"(at {inside} ?e)", f"(at {outside} ?e)")
        return self._assignment(value, self.origins[inside] | self.origins[outside])

    def _assignment(self, value: str, origins: frozenset[str]) -> str:
        """The assignment whose contribution at each input `?e` is `value`."""
        if value not in self._defined:
            name = self._defined[value] = self.script.declare("m", "Assignment")
            self._pointwise(name, f"(= (at {name} ?e) {value})")
            self.origins[name] = origins
        return self._defined[value]

    def _pointwise(self, name: str, fact: Formula) -> None:
        self.script.require(f"(forall ((?e Input)) (! {fact} :pattern ((at {name} ?e))))")
