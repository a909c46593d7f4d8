"""The reductions of the appendix, on every formula of n variables. A formula is its truth table."""

from collections.abc import Callable, Iterable, Iterator
from itertools import product

import numpy as np

from npn import decide, reductions
from npn.data.table import cube_table
from npn.model.network.architecture import Architecture, OpenUnit
from npn.model.network.network import Network, evaluate
from npn.model.units import Input, Unit
from npn.separability.perceptron import fit_perceptron
from npn_spec.claims import Expectation
from npn_spec.lv.brute_force import Function, computable, function_of, functions, nets_of, rows
from npn_spec.run_claims import Check, RunClaim, run_claim

_SIZES = range(1, 4)


def _part(
    name: str,
    *,
    over: range = _SIZES,
    expect: Expectation = "bounded",
    uses: Iterable[str] = (),
    caveat: str = "",
) -> Callable[[Callable[[int], Iterable[Check]]], RunClaim]:
    return run_claim(
        f"lv.theorem-9.{name}",
        over=over,
        place=f"Theorem 9, proof of part {name[0]}",
        expect=expect,
        uses=[f"lv.theorem-9.{each}" for each in uses],
        caveat=caveat,
    )


def _formulas(n: int) -> Iterator[tuple[Function, Network]]:
    """With one clause for each row on which it is false."""
    for f in functions(n):
        false_rows = (row for row, label in zip(rows(n), f, strict=True) if not label)
        clauses = [[-k if bit else k for k, bit in enumerate(row, 1)] for row in false_rows]
        yield f, reductions.formula_net(clauses, n)


@_part("1")
def a_net_simulates_a_formula(n: int) -> Iterator[Check]:
    """The net of a formula gives 1 on just its satisfying assignments."""
    for f, net in _formulas(n):
        yield Check(function_of(net) == f, f"the net of {f} computes it")


@_part("2", over=range(1, 3), uses=["1"])
def non_zero_is_inequivalence(n: int) -> Iterator[Check]:
    """A net is non-zero just if it is not equivalent to the net that always gives 0."""
    for f, net in _formulas(n):
        differs = not decide.equivalent(net, reductions.formula_net([[]], n))
        yield Check(differs == any(f), f"the answers agree for {f}")


def _or_z(net: Network) -> Network:
    z_or_f = Unit("or", {"z": 1, net.output: 1}, 1)
    return Network([*net.inputs, Input("z", "boolean")], [*net.units, z_or_f], "or")


def _one_unit_is_enough_for_zero(n: int, gadget: Callable[[Network], Network]) -> Iterator[Check]:
    for f, net in _formulas(n):
        table = cube_table((built := gadget(net)).names)
        is_yes = isinstance(fit_perceptron(table, evaluate(built, table), "unit"), Unit)
        yield Check(is_yes != any(f), f"one unit computes the gadget just if f = {f} is zero")


@_part(
    "3",
    expect="refuted",
    uses=["3.no-unit"],
    caveat="What fails is this proof, not the theorem: see lv.theorem-9.3.repaired",
)
def or_z_works_with_a_positive_bound(n: int) -> Iterator[Check]:
    """This proof's gadget, z OR f, works with K = 1, the least allowed. (It takes K = 0.)"""
    return _one_unit_is_enough_for_zero(n, _or_z)


@_part("3.no-unit", uses=["1"])
def or_z_needs_no_unit_for_zero(n: int) -> Iterator[Check]:
    """If K = 0 is allowed, the proof is right: z OR f needs no unit just if f is zero."""
    inputs = set(zip(*rows(n + 1), strict=True))
    for f, net in _formulas(n):
        is_yes = function_of(_or_z(net)) in inputs
        yield Check(is_yes != any(f), f"z OR f is an input just if f = {f} is zero")


@_part("3.repaired", uses=["1"])
def xor_works_with_a_positive_bound(n: int) -> Iterator[Check]:
    """One unit computes f AND (u XOR v) just if f is zero. As in the paper, yes maps to no."""
    return _one_unit_is_enough_for_zero(n, reductions.shrinking_gadget)


def _exists_for_all(f: Function, exists: int) -> bool:
    return bool(np.reshape(f, (2**exists, -1)).all(axis=1).any())


@_part("4")
def open_constants_choose_an_assignment(n: int) -> Iterator[Check]:
    """F_B can compute 1 just if some x makes B true for all y, and its constants are such an x."""
    for (f, net), exists in product(_formulas(n), range(n)):
        one, gadget = reductions.membership_gadget(net, net.names[:exists])
        chosen = [
            tuple(reductions.assignment_in(each).values())
            for each in nets_of(gadget)
            if function_of(each) == function_of(one)
        ]
        blocks = zip(rows(exists), np.reshape(f, (2**exists, -1)), strict=True)
        is_right = set(chosen) == {x for x, block in blocks if block.all()}
        yield Check(is_right, f"for {f}, the weights that give 1 are the right x of {exists} bits")


@_part("4.raw", over=range(2, 3), expect="refuted")
def open_units_may_read_an_input(n: int) -> Iterator[Check]:
    """Figure 4 works with its open units fed y. (Our text lacks the figure; they are fed 1.)"""
    for f, net in _formulas(n):
        x, *y = net.inputs
        gadget = Architecture(y, [OpenUnit(x.name, [y[0].name]), *net.units], net.output)
        is_yes = any(map(all, computable(gadget)))
        yield Check(is_yes == _exists_for_all(f, 1), f"1 is computable just if some x suits {f}")


def _architectures(n: int) -> list[Architecture | Network]:
    """Every fixed function, and an open unit over each set of inputs."""
    nets = [net for _, net in _formulas(n)]
    inputs, names = nets[0].inputs, np.array(nets[0].names)
    units = [OpenUnit("u", names[np.array(row, np.bool_)].tolist()) for row in rows(n)]
    return [*nets, *(Architecture(inputs, [unit], "u") for unit in units)]


def _membership_and_noncontainment(n: int, *, are_equal: bool) -> Iterator[Check]:
    for (f, net), architecture in product(_formulas(n), _architectures(n)):
        has = computable(architecture)
        text = f"for {f} and {sorted(has)}, the answers are {'equal' if are_equal else 'opposite'}"
        yield Check(((f in has) == (not computable(net) <= has)) == are_equal, text)


@_part("5", over=range(1, 3), uses=["4"])
def membership_is_containment(n: int) -> Iterator[Check]:
    """(f, F) is a yes of membership just if it is a no of noncontainment: a Turing reduction."""
    return _membership_and_noncontainment(n, are_equal=False)


@_part("5.many-one", over=range(1, 3), expect="refuted")
def membership_is_noncontainment(n: int) -> Iterator[Check]:
    """That reduction is also many-one. (The paper does not say so; the repair is one.)"""
    return _membership_and_noncontainment(n, are_equal=True)


@_part("5.repaired", over=range(3, 4))
def noncontainment_has_three_quantifiers(n: int) -> Iterator[Check]:
    """F_2 lacks a function of F_1 just if, for some x and all y, some z makes f true."""
    for f, net in _formulas(n):
        first, second = reductions.noncontainment_gadget(net, ["x1"], ["x2"])
        is_true = _exists_for_all(tuple(map(max, f[::2], f[1::2])), 1)
        is_yes = not computable(first) <= computable(second)
        yield Check(is_yes == is_true, f"the answers agree for {f}")


@_part("6", over=range(1, 3), uses=["5.repaired"])
def a_union_adds_power_unless_contained(n: int) -> Iterator[Check]:
    """Figure 5 computes the functions of F_1 and F_2, so it outdoes F_2 just if F_1 does."""
    some = _architectures(n)[-(2**n) - 4 :]
    for first, second in product(some, repeat=2):
        both = computable(first) | computable(second)
        is_right = computable(reductions.union_gadget(first, second)) == both
        yield Check(is_right, f"the union computes {sorted(both)}")


@_part(
    "7",
    expect="refuted",
    uses=["3"],
    caveat="What fails is this proof, not the theorem: see lv.theorem-9.7.repaired",
)
def part_3_carries_over(n: int) -> Iterator[Check]:
    """This proof, which reuses part 3's gadget on an architecture, works with K = 1."""
    return _one_unit_is_enough_for_zero(n, _or_z)


@_part("7.repaired", over=range(1, 3), uses=["3.repaired"])
def the_repair_carries_over(n: int) -> Iterator[Check]:
    """One open unit computes all that f AND (u XOR v) does just if f is zero."""
    for f, net in _formulas(n):
        gadget = reductions.shrinking_gadget(net)
        one_unit = Architecture(gadget.inputs, [OpenUnit("unit", gadget.names)], "unit")
        is_yes = bool(decide.contains(one_unit, gadget))
        yield Check(is_yes != any(f), f"the answers are opposite for {f}")
