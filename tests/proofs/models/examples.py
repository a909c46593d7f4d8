"""Small models, and rows for them."""

from fractions import Fraction

import npn
from npn.model.ranges import Bounds, Range
from npn.model.written import written_model
from npn_proofs.engines import arithmetic
from npn_proofs.engines.outcomes import Counterexample
from npn_spec.language.given import Given
from npn_spec.language.rows import ModelHandle, RowSymbol
from tests.proofs.solving.terms import solver

INPUTS = (npn.Input("sick", "boolean"), npn.Input("age", "integer"), npn.Input("dose", "real"))
CIRCUIT = "INPUT(a)\nINPUT(b)\nOUTPUT(y)\nOUTPUT(z)\ny = AND(a, b)\nz = NAND(a, b)\n"


def from_age(age):
    """A network over `INPUTS` that reads only the age."""
    return npn.Network(INPUTS, [npn.Unit("old", {"age": 1}, age)], "old")


OLD = from_age(65)


def given(name="old.json", inside=OLD, **ranges):
    bounds = {x: Range(*(None if e is None else Fraction(e) for e in r)) for x, r in ranges.items()}
    return Given(
        name, written_model(inside) or inside, Bounds(bounds, "ends.csv" if ranges else "")
    )


def unbounded(_schema):
    return Bounds()


def model_and_row(*arguments, row="p", **ranges):
    model = given(*arguments, **ranges)
    return ModelHandle(model), RowSymbol(row, model)


def cells(sick=0, age=0, dose=0):
    return {"sick": Fraction(sick), "age": Fraction(age), "dose": Fraction(dose)}


def listed(table):
    return {name: column.tolist() for name, column in table.columns.items()}


def settled(statement):
    """The kind of z3's outcome. A counterexample must be one by exact evaluation too."""
    outcome = arithmetic.prove(statement, solver())
    if isinstance(outcome, Counterexample):
        assert outcome.case.meaning()(statement.premise & ~statement.conclusion)
    return type(outcome)
