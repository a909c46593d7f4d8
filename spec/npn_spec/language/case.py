"""Recording a claim: its body makes choices on a `Case`, and that leaves a `Statement`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from npn.errors import InvalidInput
from npn.oracles.rows import Context
from npn_spec.language.base import NUMBERS, Symbol, Term, refuse_inside_a_quantifier, subterms
from npn_spec.language.bounds import Guards
from npn_spec.language.logic import Number, NumberSymbol, Truth, TruthSymbol, all_of, as_truth
from npn_spec.language.models import given_model
from npn_spec.language.naming import noting_parts
from npn_spec.language.networks import (
    Assignment,
    AssignmentSymbol,
    FamilySymbol,
    Input,
    Inputs,
    InputsSymbol,
    InputSymbol,
    Monotone,
    NetworkSymbol,
    OfOther,
    Root,
    SomeInputs,
    Unit,
    UnitSymbol,
    as_inputs,
)
from npn_spec.language.projections import Projection
from npn_spec.language.rows import IntegerSymbol, ModelHandle, Row, RowSymbol, given_of
from npn_spec.language.statement import Statement
from npn_spec.language.watching import refuse_lost_clauses, watched

S = TypeVar("S", bound=Symbol)


class Case:
    """What a claim's body is given, to make its choices and name its premises with.

    The body runs once, on symbols. Each choice is read as "for every". Its `name` is one word,
    and stands for it in the printed statement and in a counterexample.
    """

    def __init__(self) -> None:
        self._folder = Path()
        self._context: Context = nullcontext
        self._network: Unit | None = None
        self._choices: dict[str, Symbol] = {}
        self._premises: dict[str, Truth] = {}
        self._lively: list[Truth] = []
        self._inducts_on: Symbol | None = None
        self._considered: list[Term] = []

    def network(self, *, given: str | None = None) -> Unit:
        """Any nonoverlapping network, as its output unit. Call this before choosing its parts.

        Every unit reads at least one input or unit, and each input is boolean or lies in [0, 1].

        Args:
            given: "monotone" adds a premise of that name, that no weight is negative.
        """
        if self._network is not None:
            raise InvalidInput(
                "a claim has one network(); for a second, call another_network(name)"
            )
        if _is_monotone(given):
            self.given("monotone", Monotone())
        self._network = Root()
        return self._network

    def another_network(self, name: str, *, given: str | None = None) -> NetworkSymbol:
        """Any nonoverlapping network over the same inputs, of any shape. Induction refuses it.

        Args:
            name: What it is to be called. It may happen to equal the claim's own network.
            given: "monotone" adds the premise `NAME-monotone`, that it has no negative weight.
        """
        other = self._choose(NetworkSymbol(name))
        if _is_monotone(given):
            self.given(f"{name}-monotone", OfOther(other, Monotone()))
        return other

    def model(
        self,
        model: object,
        *,
        within: object = None,
        signal: str | None = None,
        as_is: bool = False,
    ) -> ModelHandle:
        """One given model. The claim is then about its rows, and not about every network.

        Args:
            model: An `npn.Model`, `Network` or `Rule`, or the path of one or of a circuit, from the
                folder of the claim's file. Or a fitted model, or its file. Or a black box, which
                can only be tested: a fitted model that cannot be read exactly, or a function of
                one keyword to each column, or of one array of rows.
            within: Keeps each input between its least and its greatest value in a sample, which is
                a path, a frame or an array. Or ranges, as in `{"age": (18, None), "sex": ["F"]}`.
                They bound the chosen rows, and not those that `setting` makes. A black box needs
                a sample.
            signal: The output of a circuit that has several, or one class of a model.
            as_is: Whether to take an approximated rule as a model of its own. Else it is refused.

        Example:
            >>> import npn
            >>> from npn_spec import claim
            >>> unit = npn.Unit("old", {"age": 1}, 65)
            >>> network = npn.Network([npn.Input("age", "integer")], [unit], "old")
            >>> @claim("my.birthday", expect="proved")
            ... def the_old_stay_old(case):
            ...     is_old = case.model(network, within={"age": (0, 120)})
            ...     p = case.row("p", of=is_old)
            ...     return ~is_old(p) | is_old(p.setting("age", 99))
            >>> print(the_old_stay_old.formula)
            for every row p
              with  p in bounds(network)
              then  network(p) implies network(p["age" := 99])
              where bounds(network) is 0 <= age <= 120
        """
        return ModelHandle(
            given_model(model, within, signal, self._folder, as_is=as_is, context=self._context)
        )

    def row(self, name: str, *, of: ModelHandle) -> Row:
        """Any row for the inputs `of` a given model, each of its own type, to be called `name`."""
        return self._choose(RowSymbol(name, given_of(of)))

    def unit(self, name: str) -> Unit:
        """Any unit of the network, its output included, to be called `name`."""
        return self._choose(UnitSymbol(name))

    def input(self, name: str) -> Input:
        """Any input of the network, to be called `name`. Two such choices may be the same."""
        return self._choose(InputSymbol(name))

    def inputs(self, name: str) -> Inputs:
        """Any set of the network's inputs, the empty one included, to be called `name`."""
        return self._choose(InputsSymbol(name))

    def assignment(self, name: str) -> Assignment:
        """Any value for each of the network's inputs, to be called `name`."""
        return self._choose(AssignmentSymbol(name))

    def assignment_for_each_input(self, name: str) -> FamilySymbol:
        """Any assignment `a[x]` for each input `x`, with `a` to be called `name`."""
        return self._choose(FamilySymbol(name))

    def number(self, name: str) -> NumberSymbol:
        """Any real number, to be called `name`."""
        return self._choose(NumberSymbol(name))

    def integer(self, name: str) -> IntegerSymbol:
        """Any whole number, to be called `name`. A claim about every network can have none."""
        return self._choose(IntegerSymbol(name))

    def bit(self, name: str) -> TruthSymbol:
        """Either truth value, to be called `name`."""
        return self._choose(TruthSymbol(name))

    def project(self, unit: Unit, *, onto: SomeInputs, at: Assignment) -> Projection:
        """A unit as a function of some inputs. Most tested cases must keep it non-constant.

        Args:
            unit: The unit whose output is the function's.
            onto: The inputs that stay free.
            at: The values of all other inputs.
        """
        projection = Projection(unit, as_inputs(onto), at)
        self.mostly(~projection.is_constant())
        return projection

    def given(self, name: str, premise: Truth) -> None:
        """Add a premise. The claim speaks only of cases that meet all its premises.

        Args:
            name: What reports call it, and what `npn-audit hunt --drop` takes.
            premise: A truth built from the choices.
        """
        if not isinstance(name, str) or not name:
            raise InvalidInput('a premise needs a name, as in case.given("fires", f(p))')
        refuse_inside_a_quantifier(f"the premise {name!r}")
        if name in self._premises:
            raise InvalidInput(f"two premises are named {name!r}")
        self._premises[name] = as_truth(premise)

    def mostly(self, condition: Truth) -> None:
        """Call the claim vacuous unless `condition` can hold, and does in most tested cases."""
        self._lively.append(as_truth(condition))

    def by_induction(self, *, on: Unit | Inputs) -> None:
        """Let the proof assume the claim itself, with any other choices, wherever `on` is smaller.

        Args:
            on: A chosen unit, than which each unit below it is smaller; or a chosen set of inputs,
                than which each proper subset is.
        """
        if not isinstance(on, UnitSymbol | InputsSymbol) or self._choices.get(on.name) is not on:
            raise InvalidInput("induction is on a choice of case.unit() or of case.inputs()")
        if self._inducts_on is not None:
            raise InvalidInput("a claim has one induction; make the inner one a claim that it uses")
        self._inducts_on = on

    def consider(self, *terms: Unit | Input | Inputs | Assignment | Number) -> None:
        """Have the proof try these `terms` too, for each "for all" and "there is" that it meets.

        They may be units, inputs, sets, assignments or numbers. What is claimed does not change.
        """
        if not all(isinstance(each, Unit | Input | Inputs | Assignment | Number) for each in terms):
            raise InvalidInput("a proof can consider units, inputs, sets, assignments and numbers")
        self._considered += terms

    def _choose(self, symbol: S) -> S:
        refuse_inside_a_quantifier(f"the choice {symbol.name!r}")
        if not symbol.name.isidentifier():
            raise InvalidInput(f"the name of a choice must be one word, not {symbol.name!r}")
        if symbol.name in self._choices:
            raise InvalidInput(f"two choices are named {symbol.name!r}")
        stands_alone = isinstance(symbol, NumberSymbol | TruthSymbol | IntegerSymbol | RowSymbol)
        if self._network is None and not stands_alone:
            raise InvalidInput("call case.network() before choosing any part of it")
        self._choices[symbol.name] = symbol
        return symbol


def _is_monotone(given: str | None) -> bool:
    if given not in (None, "monotone"):
        raise InvalidInput(f'a network can be given="monotone", but not {given!r}')
    return given is not None


Body: TypeAlias = Callable[[Case], Truth | Mapping[str, Truth]]


def record(body: Body, context: Context = nullcontext) -> Statement:
    """Run `body` on symbols, and keep what it said. Its black boxes will run in the `context`."""
    case = Case()
    case._context = context
    if code := getattr(body, "__code__", None):
        file = Path(code.co_filename)
        case._folder = file.parent if file.is_file() else Path()  # a notebook's cell has no file
    with watched(body), noting_parts() as parts:
        conclusion = body(case)
    guards, said = Guards(), _named_clauses(conclusion, body)
    premises = {name: guards.surely(premise) for name, premise in case._premises.items()}
    clauses = {name: guards.possibly(clause) for name, clause in said.items()}
    statement = Statement(
        has_network=case._network is not None,
        choices=tuple(case._choices.values()),
        premises=premises,
        clauses=clauses,
        lively=all_of([*guards.all, *map(guards.surely, case._lively)]),
        inducts_on=case._inducts_on,
        considered=tuple(case._considered),
        parts=tuple(parts),
    )
    if statement.has_network and any(
        isinstance(each, IntegerSymbol | RowSymbol) for each in statement.choices
    ):
        raise InvalidInput("a claim about every network can choose no row and no integer")
    whole = all_of([statement.premise, statement.conclusion, statement.lively])
    if not all(_uses_only(case._choices, each) for each in (whole, *statement.considered)):
        raise InvalidInput("it uses a value from another claim, or from inside .all() or .where()")
    return statement


def _uses_only(choices: Mapping[str, Symbol], truth: Term) -> bool:
    """Engines know a symbol by its name, so one of another kind must not borrow a choice's."""
    symbols = [term for term in subterms(truth) if isinstance(term, Symbol)]
    return truth.free <= {NUMBERS, *choices} and all(
        _kind(symbol) == _kind(choices[symbol.name]) for symbol in symbols if symbol.name in choices
    )


def _kind(symbol: Symbol) -> object:
    return symbol.of if isinstance(symbol, RowSymbol) else type(symbol)


def _named_clauses(conclusion: object, body: Body) -> dict[str, Truth]:
    returned: dict[object, Any] = (
        conclusion if isinstance(conclusion, dict) else {"conclusion": conclusion}
    )
    if not returned or not all(isinstance(clause, Truth) for clause in returned.values()):
        raise InvalidInput(
            "a claim must return a truth built from its choices, or a dict of named ones"
        )
    refuse_lost_clauses(returned, body)
    clauses: dict[str, Truth] = {}
    for key, clause in returned.items():
        if str(key) in clauses:
            raise InvalidInput(f"two clauses are named {str(key)!r}")
        clauses[str(key)] = clause
    return clauses
