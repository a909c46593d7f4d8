"""`every_task` has each function of its class once: by the published counts, and by brute force."""

import pickle
from functools import cache
from itertools import compress, product

import numpy as np
import pytest

from npn_proofs.strategies import every_task
from npn_spec.every_task import _formulas, _rules, whole_table
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted


def of_width(width, **options):
    return every_task(min_inputs=width, max_inputs=width, **options)


def columns(width):
    return np.array(list(product((0, 1), repeat=width))).T


def table(task):
    values = dict(zip(task.target.names, columns(len(task.target.names)), strict=True))
    for unit in task.target.units:
        terms = (int(weight) * values[source] for source, weight in unit.weights.items())
        values[unit.name] = sum(terms, 0 * values["x0"]) >= int(unit.threshold)
    return tuple(values[task.target.output].tolist())


def by_brute_force(width, gates, monotone):
    """Give each input to one of a gate's sources in every way, and try every small gate."""
    bits, least = columns(width), 0 if monotone or "threshold" not in gates else -3

    @cache
    def rules(count):
        sums = np.array(list(product(range(least, 4), repeat=count))) @ columns(count)
        ones = columns(count).sum(axis=0)
        if "threshold" not in gates:
            return np.array([ones >= (count if gate == "and" else 1) for gate in gates])
        return np.unique(np.concatenate([sums >= cut for cut in range(-12, 14)]), axis=0)

    @cache
    def functions(inputs):
        found = {(False,) * 2**width, (True,) * 2**width}
        if len(inputs) == 1:
            signs = [1] if monotone else [1, 0]
            return found | {tuple((bits[inputs[0]] == sign).tolist()) for sign in signs}
        divisions = {
            frozenset(tuple(compress(inputs, np.equal(places, place))) for place in places)
            for places in product(inputs, repeat=len(inputs))
        }
        for blocks in (each for each in divisions if len(each) > 1):
            tables = [
                rules(len(blocks))[:, 2 ** np.arange(len(blocks)) @ np.array(sources)]
                for sources in product(*map(functions, blocks))
                if len(blocks) == 2 or all(map(is_plain, sources))
            ]
            found |= set(map(tuple, np.concatenate(tables).tolist()))
        return found

    def is_plain(source):
        """A wide gate can negate or ignore a source by itself, so it needs no help with that."""
        return least == 0 or (any(source) and not source[0])

    return functions(tuple(range(width)))


@pytest.mark.parametrize("width", [2, 3, 4])
@pytest.mark.parametrize("monotone", [True, False])
@pytest.mark.parametrize("gates", [["threshold"], ["and", "or"], ["and"], ["or"]], ids="-".join)
def test_the_functions_are_those_that_brute_force_finds(width, monotone, gates):
    every = of_width(width, gates=gates, monotone=monotone)
    tasks = list(every)
    assert sorted(map(table, tasks)) == sorted(by_brute_force(width, gates, monotone))
    assert all(task.target.is_nonoverlapping for task in tasks)
    assert {every.targets.why_not(task) for task in tasks} == {None}


@pytest.mark.parametrize(
    ("monotone", "counts"), [(False, [4, 14, 104, 1978, 110_412]), (True, [3, 6, 20, 156, 3797])]
)
def test_the_counts_are_the_published_ones(monotone, counts):
    assert [len(of_width(width, monotone=monotone)) for width in range(1, 6)] == counts


def test_the_monotone_functions_of_five_inputs_are_distinct():
    assert len(set(map(table, of_width(5, monotone=True)))) == 3797


def test_the_fewest_inputs_come_first_and_then_the_fewest_that_are_read():
    of_one = ["0", "1", "x0 >= 1", "x0 <= 0"]
    assert rules_of(every_task(max_inputs=2)[:10]) == [*of_one, *of_one, "x1 >= 1", "x1 <= 0"]


def rules_of(tasks):
    return [str(task.target).removeprefix("u1 = ").removesuffix("\noutput: u1") for task in tasks]


def test_a_function_has_the_fewest_gates_and_the_smallest_weights():
    for cached in (_formulas, _rules):
        cached.cache_clear()
    assert rules_of(of_width(2, monotone=True)[-2:]) == ["x0 + x1 >= 1", "x0 + x1 >= 2"]
    assert rules_of(of_width(3, monotone=True)[-9:-5]) == [
        *(f"x0 + x1 + x2 >= {threshold}" for threshold in (1, 2, 3)),
        "x0 + x1 + 2*x2 >= 2",
    ]


def test_a_task_has_its_whole_table():
    assert of_width(2)[0].sample == whole_table(2) == ((0, 0), (0, 1), (1, 0), (1, 1))


def test_the_units_of_a_formula_are_numbered_from_below():
    assert str(of_width(3, gates=["and", "or"], monotone=True)[-1].target) == (
        "u1 = x0 + x2 >= 2\nu2 = u1 + x1 >= 1\noutput: u2"
    )


def test_a_worker_is_sent_the_class_and_not_its_members():
    every = every_task(max_inputs=3)
    unlisted = pickle.dumps(every)
    assert len(every) == 122
    assert (pickle.dumps(every), pickle.loads(unlisted)) == (unlisted, every)


@pytest.mark.parametrize(("gates", "most"), [(["and", "threshold"], 5), (["and", "or"], 6)])
def test_too_many_inputs_are_refused(gates, most):
    assert every_task(max_inputs=most, gates=gates).targets.sizes[-1] == most
    with refused_naming(f"{most} inputs"):
        every_task(max_inputs=most + 1, gates=gates)


@pytest.mark.parametrize("options", [{"types": ["boolean", "real"]}, {"sample": "random"}])
def test_only_whole_tables_of_bits_can_be_listed(options):
    with refused_naming("boolean"):
        every_task(max_inputs=2, **options)


def test_the_lightest_gates_come_first():
    _rules.cache_clear()
    totals = [sum(rule.weights) for rule in _rules(5, ("threshold",))]
    assert totals == sorted(totals)
