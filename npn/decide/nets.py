"""Questions about one fixed net."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from npn.data.containers import sample_of
from npn.data.table import Table, cube_table
from npn.deadline import time_limit
from npn.decide.answer import Answer, check_same_inputs
from npn.errors import Evidence, InvalidInput, Undecided
from npn.model.cells import having_text
from npn.model.common_rows import common_fields
from npn.model.conditions import NEVER
from npn.model.lowering import truth_model
from npn.model.model import Model
from npn.model.network.architecture import Architecture, as_architecture, open_units
from npn.model.network.network import Network, evaluate
from npn.model.network.tidy import renamed
from npn.model.ranges import Bounds
from npn.model.rule.rule import Rule
from npn.model.schema import Schema
from npn.model.written import model_of, written_model

MAX_OPEN_WEIGHTS = 100_000
_ROUNDS_OVER_NUMBERS = 100
_WHOLE_TABLE = 12  # with so few inputs, all boolean, `member` starts from every row
_RANDOM_ROWS = 256  # and else from so many
_FARTHEST_DIGITS = 3


def nonzero(net: Network | Rule | Model, *, timeout: float | None = None) -> Answer:
    """NON-ZERO NET: does the net give 1 on some input?

    Args:
        net: Any model whose answers are 0 and 1. Its inputs range over all values of their types.
        timeout: The most seconds to spend.

    Returns:
        For a yes, such an input is the answer's `row`.

    Raises:
        Undecided: The time ran out.
    """
    model = _model(net)
    if not model.is_truth:
        raise InvalidInput("this model gives more than 0 and 1; choose one class with --signal")
    row = equivalent(model, truth_model(model.fields, NEVER), timeout=timeout).row
    if row is None:
        return Answer(False, "z3 shows that the net gives 0 on every input")
    return Answer(True, "the net gives 1 on this input", row)


def equivalent(
    first: Network | Rule | Model, second: Network | Rule | Model, *, timeout: float | None = None
) -> Answer:
    """NET EQUIVALENCE: do two nets agree on every input?

    Args:
        first: Any model. Its inputs range over all values of their types.
        second: Another. They are compared over the inputs of both, each of the wider type.
        timeout: The most seconds to spend.

    Returns:
        For a no, an input on which they differ is the answer's `row`.

    Raises:
        Undecided: The time ran out, or a library's rounding decides.
        InvalidInput: An input has categories in one, and numbers in the other.

    Example:
        >>> import npn
        >>> def at_least(limit):
        ...     unit = npn.Unit("u", {"age": 1}, limit)
        ...     return npn.Network([npn.Input("age", "integer")], [unit], "u")
        >>> bool(npn.decide.equivalent(at_least(64.5), at_least(65)))
        True
        >>> answer = npn.decide.equivalent(at_least(64), at_least(65))
        >>> answer.holds, answer.row
        (False, {'age': Fraction(64, 1)})
    """
    from npn.inspection.differences import first_difference
    from npn.inspection.equality import Equality, shared_rows, with_shared_names
    from npn.inspection.tree_rows import suits_boxes

    one, other = with_shared_names(_model(first), _model(second))
    fields = common_fields(one.fields, other.fields)
    schema = Schema(fields)
    shared = shared_rows(one, other, schema, Bounds())
    with time_limit(timeout):
        old, new = one.over(fields), other.over(fields)
        is_for_z3 = not (old.library or new.library or suits_boxes([old, new], shared.bounds))
        if is_for_z3:
            row = Equality(old, shared.bounds).difference(new)
        else:
            row = first_difference(one, other)
    if row is not None:
        return Answer(False, "the nets differ on this input", schema.cells(row))
    for which, refused in zip(("first", "second"), shared.refused, strict=True):
        if refused:
            return Answer(False, f"the {which} refuses rows where {having_text(*refused[0])}")
    engine = "z3" if is_for_z3 else "a comparison of their terms"
    return Answer(True, f"{engine} shows that the nets agree on every input")


def member(
    net: Network, architecture: Architecture | Network, *, timeout: float | None = None
) -> Answer:
    """NET MEMBERSHIP: can the architecture compute what the net does?

    Args:
        net: Its inputs range over all values of their types.
        architecture: It must have the same inputs. A network counts as one without open units.
        timeout: The most seconds to spend.

    Returns:
        For a yes, the architecture with its numbers filled in is the answer's `network`. For a no,
        rows of the net that no numbers fit are its `evidence`.

    Raises:
        Undecided: The time ran out; or, over integer or real inputs, where the search need not end,
            100 counterexamples did not settle it.
        InvalidInput: The inputs differ in name or type.

    Example:
        One unit can compute an OR, but not an XOR:

        >>> import npn
        >>> inputs = [npn.Input("a", "boolean"), npn.Input("b", "boolean")]
        >>> one_unit = npn.Architecture(inputs, [npn.OpenUnit("u", ["a", "b"])], "u")
        >>> either = npn.Unit("or", {"a": 1, "b": 1}, 1)
        >>> print(npn.decide.member(npn.Network(inputs, [either], "or"), one_unit).network)
        u = a + b >= 1
        output: u
        >>> xor = npn.Unit("xor", {"or": 2, "a": -1, "b": -1}, 1)
        >>> answer = npn.decide.member(npn.Network(inputs, [either, xor], "xor"), one_unit)
        >>> answer.holds, len(answer.evidence.rows)
        (False, 4)
    """
    _check_has_numbers(net)
    check_same_inputs(net, architecture)
    architecture = as_architecture(architecture)
    if sum(len(unit.sources) for unit in open_units(architecture)) > MAX_OPEN_WEIGHTS:
        raise InvalidInput(f"an architecture may have at most {MAX_OPEN_WEIGHTS:,} open weights")
    with time_limit(timeout):
        return _member(net, architecture)


def _member(net: Network, architecture: Architecture) -> Answer:
    """Train on some rows of the net, and add a row on which the result differs, until none does."""
    from npn.inspection.equality import Equality
    from npn.training.trainer import Trainer, polished

    numbers = [each for each in net.inputs if each.type != "boolean"]
    table = _first_rows(net)
    equality = Equality(model_of(net))
    trainer = Trainer(architecture, table, evaluate(net, table))
    candidate = _with_own_numbers(net, architecture)
    rounds = 0
    while (row := equality.difference(model_of(candidate))) is not None:
        if numbers and rounds == _ROUNDS_OVER_NUMBERS:
            raise Undecided(
                f"{rounds} counterexamples did not settle it. Open weights over {numbers[0].type} "
                f"inputs, such as {numbers[0].name!r}, are supported only that far"
            )
        rounds += 1
        counterexample = sample_of(np.array([list(row.values())], object), list(row)).table()
        trainer.add(counterexample, evaluate(net, counterexample))
        trained = trainer.solve()
        if trained is None:
            reason = "z3 shows that no weights give these rows their labels"
            return Answer(False, reason, evidence=_evidence(net, trainer.table, trainer.shown))
        candidate = polished(architecture, trained, trainer.table, trainer.labels)
    return Answer(True, "these weights compute the net on every input", network=candidate)


def _evidence(net: Network, table: Table, positions: Iterable[int]) -> Evidence:
    """These rows of the table, each once, with the net's labels."""
    rows = tuple(dict.fromkeys(table.row_values(row) for row in sorted(positions)))
    labels = net.predict(np.array(rows, object).reshape(len(rows), len(net.names)))
    return Evidence(names=net.names, rows=rows, labels=tuple(labels.tolist()))


def _with_own_numbers(net: Network, architecture: Architecture) -> Network:
    """The first candidate, which is right at once if the architecture has the net's wiring.

    Units are matched by name; or, if no name is shared, by position from the last.
    """
    own_names = [unit.name for unit in net.units]
    their_names = [unit.name for unit in architecture.units]
    new_names = {}
    if set(own_names).isdisjoint(their_names):
        new_names = dict(zip(reversed(own_names), reversed(their_names), strict=False))
    units = [renamed(unit, new_names) for unit in net.units]
    return architecture.filled({unit.name: unit for unit in units})


def _first_rows(net: Network) -> Table:
    """The rows to train on before there are counterexamples."""
    is_number = np.array([each.type != "boolean" for each in net.inputs], np.bool_)
    if not is_number.any() and len(net.inputs) <= _WHOLE_TABLE:
        return cube_table(net.names)
    random, shape = np.random.default_rng(0), (_RANDOM_ROWS, len(net.inputs))
    bits = random.integers(2, size=shape)
    # Half of the numbers are large. Counterexamples creep along a boundary, and never get far.
    signs = random.choice([-1, 1], shape)
    sizes = (10 ** random.uniform(0, _FARTHEST_DIGITS, shape)).astype(int)
    is_far = is_number & (random.random(shape) < 0.5)
    return sample_of(np.where(is_far, signs * sizes, bits), net.names).table()


def _model(net: object) -> Model:
    _check_has_numbers(net)
    if (model := written_model(net)) is None:
        raise InvalidInput(f"expected a network or another model, not {type(net).__name__}")
    return model


def _check_has_numbers(net: object) -> None:
    if isinstance(net, Architecture):
        raise InvalidInput("expected a network with numbers, not an architecture")
