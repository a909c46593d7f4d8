"""A z3 solver that keeps to our limits, and threshold units as its formulas.

z3 is slow to load, and most commands never need it. So this module, and those built on it, are
imported inside the functions that use them.
"""

from __future__ import annotations

import signal
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

import z3

from npn.data.numbers import exact
from npn.deadline import OutOfTime, check_time, seconds_to_wait
from npn.errors import Undecided
from npn.files import located
from npn.model.units import Unit, in_whole_numbers

_MAX_DIAGRAM_NODES = 5000
_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGALRM")]

# z3 keeps each of these in 32 bits.
_LONGEST_SECONDS = 4_000_000  # as milliseconds
_LARGEST_EFFORT = 2**32 - 1
_PSEUDO_BOOLEAN_LIMIT = 2**31


class Unfinished(Undecided):
    """z3 has spent the effort that it was allowed. It can be asked again."""


def new_context() -> Any:
    """A z3 context whose terms may be freed by any thread.

    The garbage collector, or a profiler such as Dask's, can drop the last reference to a term while
    our own thread is inside z3. Unless z3 is told to expect that, it crashes or hangs.
    """
    context = z3.Context()
    z3.Z3_enable_concurrent_dec_ref(context.ref())
    return context


def answer_of(solver: Any, *assumptions: Any) -> Any:
    """`solver.check`; in another thread, if this one must stay free to handle a signal."""
    if not any(callable(signal.getsignal(each)) for each in _SIGNALS):  # as in a worker
        return solver.check(*assumptions)
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(solver.check, *assumptions).result()
        except BaseException:
            solver.ctx.interrupt()
            raise


class Session:
    """One z3 solver that obeys the time limit and Ctrl-C, and never takes `unknown` for an answer.

    It has a context of its own, so that its answers do not depend on what ran before. If it
    `is_portable`, its formulas keep to standard SMT-LIB, so that other solvers can read them.
    """

    def __init__(self, *, is_portable: bool = False) -> None:
        check_time()
        self._is_portable = is_portable
        self.context = new_context()
        self.solver = z3.Solver(ctx=self.context)
        self.solver.set("ctrl_c", False)

    def fresh(self, type: str = "boolean") -> Any:
        """A new unknown. No user's name ever reaches the solver."""
        make = {"boolean": z3.FreshBool, "integer": z3.FreshInt, "real": z3.FreshReal}[type]
        return make(ctx=self.context)

    def named(self, name: str, type: str) -> Any:
        """An unknown under a name of ours, for a formula that will be printed."""
        return {"boolean": z3.Bool, "integer": z3.Int, "real": z3.Real}[type](name, self.context)

    def number(self, value: Fraction | int) -> Any:
        return z3.RealVal(str(value), self.context)

    def truth(self, value: bool) -> Any:
        return z3.BoolVal(value, self.context)

    def all_of(self, formulas: Sequence[Any]) -> Any:
        return self._at_least([(each, 1) for each in formulas], len(formulas))

    def any_of(self, formulas: Sequence[Any]) -> Any:
        return self._at_least([(each, 1) for each in formulas], 1)

    def require(self, *formulas: Any) -> None:
        self.solver.add(*formulas)

    @contextmanager
    def supposing(self, *formulas: Any) -> Iterator[None]:
        """Require the formulas for as long as the context lasts."""
        self.solver.push()
        try:
            self.require(*formulas)
            yield
        finally:
            self.solver.pop()

    def switch_for(self, formula: Any) -> Any:
        """An unknown that, as an assumption of `solve`, requires the formula for that one call.

        Unlike `supposing`, this lets z3 keep what it learns meanwhile.
        """
        switch = self.fresh()
        self.require(z3.Implies(switch, formula))
        return switch

    def solve(self, *assumptions: Any, effort: int = 0) -> Any | None:
        """Values that meet all requirements and these assumptions, or `None` if there are none.

        An `effort` limits z3's own count of its steps, which unlike time is the same in every run.
        Once it is spent, this raises `Unfinished`.
        """
        self.solver.set("rlimit", min(effort, _LARGEST_EFFORT))
        self.solver.set("timeout", int(1000 * seconds_to_wait(_LONGEST_SECONDS)) + 1)
        answer = answer_of(self.solver, *assumptions)
        if answer == z3.sat:
            return self.solver.model()
        if answer == z3.unsat:
            return None
        check_time()
        if effort:
            raise Unfinished("z3 has not finished")
        reason = self.solver.reason_unknown()
        if reason in ("timeout", "canceled"):
            raise OutOfTime
        if "memory" in reason:
            raise MemoryError(reason)
        raise Undecided(f"z3 answered unknown: {reason}")

    def fires(self, unit: Unit, values: Mapping[str, Any]) -> Any:
        """The formula that the unit fires. Its sources' `values` are truths for bits."""
        check_time()
        weights, threshold = in_whole_numbers(unit)
        with located("in a comparison whose fractions are multiplied out"):
            exact(max(map(abs, [threshold, *weights.values()])))  # refuses one that is too long
        terms = [(values[source], weight) for source, weight in weights.items() if weight]
        if not all(z3.is_bool(value) or z3.is_int(value) for value, _ in terms):
            return self.total(terms) >= self.number(threshold)
        if any(z3.is_int(value) for value, _ in terms):
            # Unless z3 sees that the sum is whole, it may search for ever between 4 and 5.
            products = [z3.If(v, w, 0) if z3.is_bool(v) else w * v for v, w in terms]
            return z3.Sum(0, *products) >= threshold
        # A weight of -w on a bit is a weight of w on its negation, less w.
        positive = [(bit if weight > 0 else z3.Not(bit), abs(weight)) for bit, weight in terms]
        return self._at_least(positive, threshold - sum(w for _, w in terms if w < 0))

    def total(self, terms: Sequence[tuple[Any, Any]]) -> Any:
        """The sum of values times weights. Of each pair, at most one is an unknown number."""
        check_time()
        zero, products = self.number(0), []
        for value, weight in terms:
            factor = weight if z3.is_expr(weight) else self.number(weight)
            if z3.is_bool(value):
                products.append(z3.If(value, factor, zero))
            elif z3.is_expr(value):
                products.append(factor * value)
            elif value == 1:
                products.append(factor)
            elif value != 0:
                products.append(factor * self.number(value))
        return z3.Sum(zero, *products) if products else zero

    def _at_least(self, terms: Sequence[tuple[Any, int]], threshold: int) -> Any:
        """The formula that truths with these positive weights reach the threshold.

        It is a gate, or a decision diagram if that is small, since z3 is far quicker on those.
        """
        terms = sorted(terms, key=lambda term: -term[1])
        bits, weights = [bit for bit, _ in terms], [weight for _, weight in terms]
        if not 0 < threshold <= sum(weights):
            return self.truth(threshold <= 0)
        if len(bits) == 1:  # the standard has no `or` of one operand
            return bits[0]
        if threshold <= min(weights):
            return z3.Or(bits)
        if threshold > sum(weights) - min(weights):
            return z3.And(bits)
        needs = _needs_at_each_bit(weights, threshold)
        if needs is not None:
            return self._diagram(terms, needs)[threshold]
        if sum(weights) < _PSEUDO_BOOLEAN_LIMIT and not self._is_portable:
            return z3.PbGe(terms, threshold)
        return self.total(terms) >= self.number(threshold)

    def _diagram(
        self, terms: Sequence[tuple[Any, int]], needs: Sequence[set[int]]
    ) -> dict[int, Any]:
        """From the last bit back: for each sum that may be needed, whether the rest reach it."""
        true, false = self.truth(True), self.truth(False)
        reaches: dict[int, Any] = {}
        for (bit, weight), needed in reversed(list(zip(terms, needs, strict=True))):
            check_time()
            # A need that the next bit lacks was met by this one, or is out of reach without it.
            reaches = {
                need: z3.If(bit, reaches.get(need - weight, true), reaches.get(need, false))
                for need in sorted(needed)
            }
        return reaches


def _needs_at_each_bit(weights: Sequence[int], threshold: int) -> list[set[int]] | None:
    """The nodes of a decision diagram, or `None` if there are too many.

    A node is a sum that is still needed when a bit's turn comes, and can still be reached.
    """
    needs, weight_left = [{threshold}], sum(weights)
    for weight in weights[:-1]:
        weight_left -= weight
        after_this_bit = needs[-1] | {need - weight for need in needs[-1]}
        needs.append({need for need in after_this_bit if 0 < need <= weight_left})
        if sum(map(len, needs)) > _MAX_DIAGRAM_NODES:
            return None
    return needs


def value_in(solution: Any, unknown: Any) -> Fraction:
    """The exact value that a solution gives an unknown. A truth is 0 or 1."""
    value = solution.eval(unknown, model_completion=True)
    return Fraction(z3.is_true(value)) if z3.is_bool(value) else exact(value.as_string())
