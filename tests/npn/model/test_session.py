"""A session encodes units exactly, and never takes `unknown` for an answer."""

import signal
import threading
from fractions import Fraction
from itertools import product

import pytest
import z3

from npn import deadline
from npn.deadline import OutOfTime
from npn.errors import Undecided
from npn.model import smt
from npn.model.smt import Session, Unfinished, answer_of, new_context
from npn.model.units import Unit

pytestmark = pytest.mark.trusted


class GivingUp:
    """A solver that answers `unknown`."""

    def __init__(self, reason="", meanwhile=lambda: None):
        self.settings, self.ctx, self.was_interrupted = {}, self, False
        self._reason, self._meanwhile = reason, meanwhile

    def set(self, name, value):
        self.settings[name] = value

    def check(self):
        self._meanwhile()
        return z3.unknown

    def reason_unknown(self):
        return self._reason

    def interrupt(self):
        self.was_interrupted = True


def raised_by(solver, **options):
    session = Session()
    session.solver = solver
    with pytest.raises((Undecided, MemoryError)) as raised:
        session.solve(**options)
    return raised.type


def fires(session, weights, threshold, values):
    names = "abcdef"[: len(weights)]
    unit = Unit("u", dict(zip(names, weights, strict=True)), threshold)
    return session.fires(unit, dict(zip(names, values, strict=True)))


@pytest.mark.parametrize(
    ("reason", "effort", "error"),
    [
        ("timeout", 0, OutOfTime),
        ("canceled", 0, OutOfTime),
        ("canceled", 5, Unfinished),
        ("out of memory", 0, MemoryError),
        ("incomplete", 0, Undecided),
    ],
)
def test_unknown_is_an_error_of_its_kind(reason, effort, error):
    assert raised_by(GivingUp(reason), effort=effort) is error


def test_time_that_runs_out_in_z3_is_not_taken_for_spent_effort(monkeypatch):
    solver = GivingUp(meanwhile=lambda: monkeypatch.setattr(deadline, "seconds_left", lambda: 0))
    assert raised_by(solver, effort=5) is OutOfTime


@pytest.mark.parametrize(("effort", "steps"), [(5, 5), (2**40, 0xFFFF_FFFF)])
@pytest.mark.parametrize(("seconds", "milliseconds"), [(0.0001, 1), (2.0005, 2001)])
def test_z3_gets_the_effort_in_32_bits_and_the_time_rounded_up(
    effort, steps, seconds, milliseconds, monkeypatch
):
    monkeypatch.setattr(deadline, "seconds_left", lambda: seconds)
    solver = GivingUp()
    raised_by(solver, effort=effort)
    assert solver.settings == {"rlimit": steps, "timeout": milliseconds}


def test_ctrl_c_is_left_to_us_and_stops_z3(monkeypatch):
    def press():
        raise KeyboardInterrupt

    solver = GivingUp(meanwhile=press)
    monkeypatch.setattr(signal, "getsignal", lambda _: signal.default_int_handler)
    monkeypatch.setattr(z3, "Solver", lambda **_: solver)
    with pytest.raises(KeyboardInterrupt):
        answer_of(Session().solver)
    assert solver.was_interrupted
    assert solver.settings == {"ctrl_c": False}


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGALRM", "SIGABRT"])
def test_z3_has_its_own_thread_only_if_a_signal_to_stop_has_a_handler(name, monkeypatch):
    if not hasattr(signal, name):
        pytest.skip("this system has no such signal")
    monkeypatch.setattr(signal, "getsignal", lambda x: print if x.name == name else signal.SIG_DFL)
    threads = []
    solver = GivingUp(meanwhile=lambda: threads.append(threading.current_thread()))
    assert answer_of(solver) == z3.unknown
    assert (threads == [threading.current_thread()]) == (name == "SIGABRT")


def test_any_thread_may_free_the_terms_of_a_new_context(monkeypatch):
    told = []
    monkeypatch.setattr(z3, "Z3_enable_concurrent_dec_ref", told.append)
    context = new_context()
    assert told == [context.ref()]


def test_encoding_heeds_the_time_limit(monkeypatch):
    session = Session()
    bits = [session.fresh() for _ in range(3)]
    left = []
    monkeypatch.setattr(deadline, "seconds_left", lambda: left.pop() if left else 0)
    for work in (Session, lambda: session.total([]), lambda: fires(session, [1], 1, bits[:1])):
        with pytest.raises(OutOfTime):
            work()
    left.append(1)
    with pytest.raises(OutOfTime):
        fires(session, [1, 1, 1], 2, bits)


def test_a_total_takes_known_values_with_unknown_weights():
    session = Session()
    two = session.number(2)
    total = session.total([(1, two), (0, two), (2, two), (Fraction(1, 2), 6)])
    assert z3.simplify(total).as_long() == 9


@pytest.mark.parametrize("scale", [1, 2**32])
@pytest.mark.parametrize("most_nodes", [0, 100])
def test_a_unit_of_bits_fires_as_its_truth_table_says(scale, most_nodes, monkeypatch):
    monkeypatch.setattr(smt, "_MAX_DIAGRAM_NODES", most_nodes)
    session = Session()
    for threshold, row in product(range(-3, 6), product([False, True], repeat=3)):
        bits = list(map(session.truth, row))
        formula = fires(session, [scale, -2 * scale, 3 * scale], threshold * scale, bits)
        assert z3.is_true(z3.simplify(formula)) == (row[0] - 2 * row[1] + 3 * row[2] >= threshold)


@pytest.mark.parametrize(
    ("weights", "threshold", "most_nodes", "kind"),
    [
        ([2, 3, 4], 2, 0, z3.Z3_OP_OR),
        ([2, 3, 0], 2, 0, z3.Z3_OP_OR),
        ([2, 3, 4], 8, 0, z3.Z3_OP_AND),
        ([1, 1, 1], 2, 4, z3.Z3_OP_ITE),
        ([1, 1, 1], 2, 3, z3.Z3_OP_PB_GE),
        ([1, 1, 2, 4], 4, 4, z3.Z3_OP_ITE),
        ([2**30 - 1, 2**29, 2**29], 2**30, 0, z3.Z3_OP_PB_GE),
        ([2**30, 2**29, 2**29], 2**30, 0, z3.Z3_OP_GE),
    ],
)
def test_a_unit_of_bits_takes_the_quickest_form_that_holds_it(
    weights, threshold, most_nodes, kind, monkeypatch
):
    monkeypatch.setattr(smt, "_MAX_DIAGRAM_NODES", most_nodes)
    session = Session()
    formula = fires(session, weights, threshold, [session.fresh() for _ in weights])
    same = {z3.Z3_OP_PB_AT_LEAST: z3.Z3_OP_PB_GE, z3.Z3_OP_LE: z3.Z3_OP_GE}
    assert same.get(formula.decl().kind(), formula.decl().kind()) == kind


def test_a_portable_session_keeps_to_standard_arithmetic(monkeypatch):
    monkeypatch.setattr(smt, "_MAX_DIAGRAM_NODES", 0)
    session = Session(is_portable=True)
    formula = fires(session, [1, 1, 1], 2, [session.fresh() for _ in range(3)])
    assert z3.is_ge(formula) or z3.is_le(formula)


def test_a_sum_is_whole_just_if_all_its_sources_are():
    session = Session()
    off, three = session.truth(False), z3.IntVal(3, session.context)
    for threshold in (3, 4):
        formula = fires(session, [5, 1], threshold, [off, three])
        assert z3.is_int(formula.arg(0))
        assert z3.is_true(z3.simplify(formula)) == (threshold == 3)
    assert z3.is_true(z3.simplify(fires(session, [1, 2], 1, [off, session.number(Fraction(1, 2))])))


def test_a_weight_in_a_total_may_be_unknown():
    session = Session()
    weight = session.fresh("real")
    total = session.total([(3, weight)])
    assert z3.simplify(z3.substitute(total, (weight, session.number(2)))).as_long() == 6
