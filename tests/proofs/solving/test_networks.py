"""A network as a z3 formula means what exact evaluation says, and `unknown` is never an answer."""

from fractions import Fraction
from itertools import product
from types import SimpleNamespace

import pytest
import z3

from npn.deadline import OutOfTime
from npn.errors import InternalError, Undecided
from npn.inspection.equality import Equality
from npn.model import smt
from npn.model.network.network import Network
from npn.model.units import Input, Unit
from npn.model.written import model_of

pytestmark = pytest.mark.trusted

VALUES = {"boolean": (0, 1), "integer": (-1, 0, 2), "real": (Fraction(-1, 2), 0, Fraction(3, 2))}


@pytest.fixture(scope="module")
def session():
    return smt.Session()


def unit_of(weights, threshold):
    return Unit("u", {f"x{k}": weight for k, weight in enumerate(weights)}, threshold)


def formula_of(session, weights, threshold, types=None):
    types = types or ["boolean"] * len(weights)
    unknowns = {f"x{k}": session.named(f"x{k}", type) for k, type in enumerate(types)}
    return session.fires(unit_of(weights, threshold), unknowns), unknowns


def assert_agrees(session, weights, threshold, types):
    formula, unknowns = formula_of(session, weights, threshold, types)
    for row in product(*(VALUES[type] for type in types)):
        pairs = [
            (x, x.sort().cast(bool(value) if z3.is_bool(x) else str(value)))
            for x, value in zip(unknowns.values(), row, strict=True)
        ]
        total = sum(weight * value for weight, value in zip(weights, row, strict=True))
        assert str(z3.simplify(z3.substitute(formula, *pairs))) == str(total >= threshold)


@pytest.mark.parametrize("weights", [(0,), (2,), (-1, 0), (1, 1, 1), (1, -2, 3), (2, 3, 3, 5)])
@pytest.mark.parametrize("way", ["diagram", "pseudo-boolean", "sum"])
def test_a_unit_over_bits_at_every_threshold(weights, way, monkeypatch):
    session = smt.Session(is_portable=way == "sum")
    if way != "diagram":
        monkeypatch.setattr(smt, "_MAX_DIAGRAM_NODES", 0)
    for threshold in range(-3, sum(map(abs, weights)) + 2):
        assert_agrees(session, weights, threshold, ["boolean"] * len(weights))


@pytest.mark.parametrize("types", list(product(VALUES, repeat=2)), ids="-".join)
def test_a_unit_over_each_pair_of_types(session, types):
    for threshold in (-3, 0, 1, 2, Fraction(5, 2)):
        assert_agrees(session, (2, -3), threshold, types)


def test_a_sum_of_whole_numbers_stays_whole(session):
    formula, _ = formula_of(session, (2, 3), 4, ["integer", "boolean"])
    assert all(z3.is_int(side) for side in formula.children())


@pytest.mark.parametrize(
    ("weights", "threshold", "shape"),
    [
        ((2, 3), 0, z3.is_true),
        ((2, 3), 6, z3.is_false),
        ((2, 0), 1, z3.is_const),
        ((2, 3), 2, z3.is_or),
        ((2, 3), 4, z3.is_and),
        ((1, 1, 1), 2, lambda formula: z3.is_app_of(formula, z3.Z3_OP_ITE)),
    ],
)
def test_a_gate_is_written_as_one(session, weights, threshold, shape):
    assert shape(formula_of(session, weights, threshold)[0])


def test_a_diagram_has_only_the_sums_that_are_needed_and_in_reach(session, monkeypatch):
    assert str(formula_of(session, (1, 2, 1), 2)[0].arg(0)) == "x1"  # the heaviest comes first
    monkeypatch.setattr(smt, "_MAX_DIAGRAM_NODES", 4)
    assert smt._needs_at_each_bit([1, 1, 1], 2) == [{2}, {1, 2}, {1}]
    monkeypatch.setattr(smt, "_MAX_DIAGRAM_NODES", 3)
    assert smt._needs_at_each_bit([1, 1, 1], 2) is None


@pytest.mark.parametrize(
    ("total", "options", "is_standard"),
    [(2**31 - 1, {}, False), (2**31, {}, True), (2**31 - 1, {"is_portable": True}, True)],
)
def test_z3s_own_sums_are_used_only_within_32_bits(total, options, is_standard, monkeypatch):
    monkeypatch.setattr(smt, "_MAX_DIAGRAM_NODES", 0)
    formula, _ = formula_of(smt.Session(**options), (1, 2, total - 3), 3)
    assert z3.is_app_of(formula, z3.Z3_OP_PB_GE) != is_standard


def test_a_total_takes_known_values_and_unknown_weights(session):
    weight = session.fresh("real")
    total = session.total([(1, weight), (0, weight), (Fraction(1, 2), weight), (3, 2), (2, 1)])
    with session.supposing(weight == 4):
        assert smt.value_in(session.solve(), total) == 14
    assert smt.value_in(session.solve(), session.total([])) == 0


def test_what_is_supposed_or_switched_on_binds_only_meanwhile():
    session = smt.Session()
    bit = session.fresh()
    session.require(bit)
    with session.supposing(z3.Not(bit)):
        assert session.solve() is None
    switch = session.switch_for(z3.Not(bit))
    assert session.solve(switch) is None
    assert smt.value_in(session.solve(), bit) == 1


def test_an_unknown_has_its_type_and_a_value_even_if_nothing_binds_it(session):
    unknowns = [session.fresh(type) for type in VALUES]
    assert [str(each.sort()) for each in unknowns] == ["Bool", "Int", "Real"]
    assert [smt.value_in(session.solve(), each) for each in unknowns] == [0, 0, 0]


def giving_up(reason):
    session, settings = smt.Session(), {}
    session.solver = SimpleNamespace(
        set=settings.__setitem__, check=lambda: z3.unknown, reason_unknown=lambda: reason
    )
    return session, settings


@pytest.mark.parametrize(
    ("reason", "effort", "error"),
    [
        ("timeout", 0, OutOfTime),
        ("canceled", 0, OutOfTime),
        ("out of memory", 0, MemoryError),
        ("incomplete", 0, Undecided),
        ("canceled", 5, smt.Unfinished),
    ],
)
def test_unknown_is_never_an_answer(reason, effort, error):
    session, settings = giving_up(reason)
    with pytest.raises(error) as raised:
        session.solve(effort=effort)
    assert raised.type is error
    assert settings["rlimit"] == effort


def test_the_limits_fit_32_bits_and_the_time_is_rounded_up(monkeypatch):
    session, settings = giving_up("incomplete")
    with pytest.raises(Undecided):
        session.solve(effort=2**40)
    assert settings["rlimit"] == 2**32 - 1
    assert settings["timeout"] < 2**32
    monkeypatch.setattr(smt, "seconds_to_wait", lambda _: 2.0005)
    with pytest.raises(Undecided):
        session.solve()
    assert settings == {"rlimit": 0, "timeout": 2001}


@pytest.mark.parametrize(
    "work",
    [
        lambda session: formula_of(session, (1,), 1),
        lambda session: session.total([]),
        lambda session: session._diagram([(session.fresh(), 1)], [{1}]),
        lambda session: session.solve(effort=1),
    ],
    ids=["unit", "total", "diagram", "answer"],
)
def test_each_long_step_looks_at_the_time(work, monkeypatch):
    def late():
        raise OutOfTime

    monkeypatch.setattr(smt, "check_time", late)
    with pytest.raises(OutOfTime):
        work(giving_up("canceled")[0])


def test_z3_is_stopped_when_the_wait_for_it_is():
    def check():
        raise KeyboardInterrupt

    calls = []
    context = SimpleNamespace(interrupt=lambda: calls.append("interrupt"))
    with pytest.raises(KeyboardInterrupt):
        smt.answer_of(SimpleNamespace(check=check, ctx=context))
    assert calls == ["interrupt"]


def test_z3_is_told_of_other_threads_and_leaves_signals_to_us(monkeypatch):
    contexts, settings = [], []
    monkeypatch.setattr(z3, "Z3_enable_concurrent_dec_ref", contexts.append)
    monkeypatch.setattr(z3.Solver, "set", lambda _, *setting: settings.append(setting))
    session = smt.Session()
    assert contexts == [session.context.ref()]
    assert settings == [("ctrl_c", False)]


def at_least(threshold):
    units = [Unit("high", {"x": 1}, threshold), Unit("out", {"high": 1}, 1)]
    return model_of(Network([Input("x", "integer")], units, "out"))


def test_a_comparison_finds_the_row_on_which_networks_differ_and_rechecks_it(monkeypatch):
    comparison = Equality(at_least(5))
    assert comparison.difference(at_least(6)) == {"x": 5}
    assert comparison.difference(at_least(Fraction(9, 2))) is None
    monkeypatch.setattr("npn.inspection.solving.value_in", lambda *_: Fraction(0))
    with pytest.raises(InternalError):
        comparison.difference(at_least(6))
