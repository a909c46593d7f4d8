"""The model of Theorem 1, built afresh, and a target and a sample put in its terms."""

import sys
from functools import reduce
from importlib.util import find_spec, module_from_spec
from types import SimpleNamespace
from unittest.mock import patch

from npn_proofs.engines.induction import definitions
from npn_proofs.engines.induction.expressions import LEAF, PLUS, UNIT
from npn_proofs.engines.induction.kernel import Definition
from tests.proofs.theorem_1.evaluator import Evaluator, plain

PACKAGE = "npn_proofs.theorem_1"
FILES = ["words", "rows", "figures", "recursion", "statements"]


def fresh_model():
    """Every name in the model's files. They are run again, so that mutation testing sees them."""
    names, values = {}, list(definitions.DEFINITIONS)
    with patch.dict(sys.modules):
        for file in FILES:
            spec = find_spec(f"{PACKAGE}.{file}")
            module = sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(module)
            names |= vars(module)
            values += vars(module).values()
    model = SimpleNamespace(**names, equations=[], choices=[])
    for each in {id(value): value for value in values}.values():
        match each:
            case model.Word():
                model.equations.append(each.equation)
            case model.Choice():
                model.equations.append(each.exists.equation)
                model.choices.append(each)
            case model.Loop():
                model.equations += [*each.result.equations.values()]
                model.equations += [*each.ending.equations.values()]
            case Definition():
                model.equations += each.equations.values()
    return model


def sum_of(trees):
    return reduce(lambda left, right: (PLUS, left, right), trees)


def unit_over(inputs, threshold):
    return UNIT, sum_of((LEAF, x) for x in inputs), threshold, False, 1


def tree_and_weights(network):
    """The top unit reads each input that the network does not, with the weight 0."""
    units = {unit.name: unit for unit in network.units}
    weights = {}

    def subtree(source, weight):
        if source not in units:
            weights[network.names.index(source)] = plain(weight)
            return LEAF, network.names.index(source)
        body = sum_of(subtree(*each) for each in units[source].weights.items())
        return UNIT, body, plain(units[source].threshold), False, plain(weight)

    top = subtree(network.output, 1)
    _, body, *rest = top if top[0] is UNIT else (UNIT, top, 1, False, 1)
    inputs = range(len(network.names))
    body = sum_of([body, *((LEAF, x) for x in inputs if x not in weights)])
    return (UNIT, body, *rest), tuple(weights.get(x, 0) for x in inputs)


def chain(steps):
    return reduce(lambda rest, _: (UNIT, rest, 0, False, 0), range(steps), (LEAF, 0))


def grid_of(rows):
    return [sorted(set(map(plain, column))) for column in zip(*rows, strict=True)]


def evaluator_of(model, rows, choose, *, target=None, steps=None, given=None):
    """In the universe of a sample's columns. By default it has the fewest steps that are posed."""
    grid = grid_of(rows)
    constants = {
        model.LEAST: tuple(values[0] for values in grid),
        model.GREATEST: tuple(values[-1] for values in grid),
        model.STEPS: chain(2 * len(grid) + 1 if steps is None else steps),
    }
    if target is not None:
        constants[model.TARGET], constants[model.WEIGHTS] = tree_and_weights(target)
    symbols = {each.function: lambda value=value: value for each, value in constants.items()}
    symbols |= {model.position: lambda x: x, **(given or {})}
    return Evaluator(model.equations, model.choices, grid, symbols, choose)


def posed(model, variables, sample, spare=0):
    """The values of the free variables of a statement about this problem."""
    return {
        model.VARIABLES: frozenset(variables),
        model.SAMPLE: frozenset(sample),
        model.SPARE: spare,
        model.CONTEXT: min(sample),
    }
