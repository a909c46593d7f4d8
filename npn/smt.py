"""Networks as z3 formulas, and the search for a row on which two of them differ."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from fractions import Fraction
from itertools import accumulate
from typing import Any

import z3

from npn.deadline import OutOfTime, check_time, seconds_to_wait
from npn.errors import Undecided
from npn.network.model import Network, signals, used_units
from npn.network.parts import Input, Unit, in_whole_numbers

_DIAGRAM_NODES = 5000
_LONGEST_SECONDS = 4_000_000  # z3 counts milliseconds in 32 bits


class Unfinished(Undecided):
    """z3 has spent the effort that it was allowed. It can be asked again."""


class Session:
    """One z3 solver that obeys the time limit and Ctrl-C, and never takes `unknown` for an answer.

    It has a context of its own, so that its answers do not depend on what ran before.
    """

    def __init__(self) -> None:
        self.context = z3.Context()
        self.solver = z3.Solver(ctx=self.context)
        self.solver.set("ctrl_c", False)

    def fresh(self, type: str = "boolean") -> Any:
        """A new unknown. No user's name ever reaches the solver."""
        make = {"boolean": z3.FreshBool, "integer": z3.FreshInt, "real": z3.FreshReal}[type]
        return make(ctx=self.context)

    def number(self, value: Fraction | int) -> Any:
        return z3.RealVal(str(value), self.context)

    def require(self, *formulas: Any) -> None:
        self.solver.add(*formulas)

    @contextmanager
    def supposing(self, *formulas: Any) -> Iterator[None]:
        self.solver.push()
        try:
            self.require(*formulas)
            yield
        finally:
            self.solver.pop()

    def model(self, *assumptions: Any, effort: int = 0) -> Any | None:
        """`effort` limits z3's own count of its steps, which unlike time is the same every run."""
        self.solver.set("rlimit", min(effort, 2**32 - 1))
        self.solver.set("timeout", int(1000 * seconds_to_wait(_LONGEST_SECONDS)) + 1)
        with ThreadPoolExecutor(1) as thread:  # this one stays free to hear a signal
            try:
                answer = thread.submit(self.solver.check, *assumptions).result()
            except BaseException:
                self.context.interrupt()
                raise
        if answer == z3.unknown:
            check_time()
            if effort:
                raise Unfinished("z3 has not finished")
            reason = self.solver.reason_unknown()
            is_late = reason in ("timeout", "canceled")
            raise OutOfTime if is_late else Undecided(f"z3 answered unknown: {reason}")
        return self.solver.model() if answer == z3.sat else None

    def output(self, network: Network, inputs: Mapping[str, Any]) -> Any:
        values = dict(inputs)
        for unit in used_units(network):
            values[unit.name] = self.fires(unit, values)
        return values[network.output]

    def fires(self, unit: Unit, values: Mapping[str, Any]) -> Any:
        """`values` are truths for boolean inputs and units, and numbers for other inputs."""
        weights, threshold = in_whole_numbers(unit)
        terms = [(values[source], weight) for source, weight in weights.items() if weight]
        if all(z3.is_bool(value) for value, _ in terms):
            rising = [(bit if w > 0 else z3.Not(bit), abs(w)) for bit, w in terms]
            return self._at_least(rising, threshold - sum(w for _, w in terms if w < 0))
        return self.total(terms) >= self.number(threshold)

    def total(self, terms: Sequence[tuple[Any, Any]]) -> Any:
        """The sum of values times weights. One of each pair may be an unknown."""
        zero, products = self.number(0), []
        for value, weight in terms:
            factor = weight if z3.is_expr(weight) else self.number(weight)
            if z3.is_bool(value):
                products.append(z3.If(value, factor, zero))
            elif z3.is_expr(value):
                products.append(factor * value)
            elif value:
                products.append(factor if value == 1 else factor * self.number(value))
        return z3.Sum(zero, *products)

    def _at_least(self, terms: list[tuple[Any, int]], threshold: int) -> Any:
        """As a gate or a decision diagram if that is small: z3 is far quicker on those."""
        terms.sort(key=lambda term: -term[1])
        bits, weights = [bit for bit, _ in terms], [weight for _, weight in terms]
        remaining = [*accumulate(reversed(weights), initial=0)][::-1]
        if not 0 < threshold <= remaining[0]:
            return z3.BoolVal(threshold <= 0, self.context)
        if threshold <= weights[-1]:
            return z3.Or(bits)
        if threshold > remaining[0] - weights[-1]:
            return z3.And(bits)
        levels = [{threshold}]  # at each bit, the sums that may still be needed
        for weight, rest in zip(weights, remaining[1:], strict=True):
            levels.append(
                {n for need in levels[-1] for n in (need, need - weight) if 0 < n <= rest}
            )
            if sum(map(len, levels)) > _DIAGRAM_NODES:
                if remaining[0] < 2**31:
                    return z3.PbGe(terms, threshold)
                return self.total(terms) >= self.number(threshold)
        true, false = z3.BoolVal(True, self.context), z3.BoolVal(False, self.context)
        nodes: dict[int, Any] = {}
        for bit, weight, needs in reversed(list(zip(bits, weights, levels, strict=False))):
            nodes = {
                need: z3.If(bit, nodes.get(need - weight, true), nodes.get(need, false))
                for need in sorted(needs)
            }
        return nodes[threshold]


def value_in(model: Any, unknown: Any) -> Fraction:
    value = model.eval(unknown, model_completion=True)
    return Fraction(z3.is_true(value)) if z3.is_bool(value) else Fraction(value.as_string())


class Comparison:
    """Compares one network with others over the same inputs. It is encoded only once."""

    def __init__(self, network: Network, inputs: Sequence[Input] | None = None) -> None:
        self._network, self._session = network, Session()
        self._inputs = {x.name: self._session.fresh(x.type) for x in inputs or network.inputs}
        self._output = self._session.fresh()
        self._session.require(self._output == self._session.output(network, self._inputs))

    def difference(self, other: Network) -> dict[str, Fraction] | None:
        """A row on which the two differ, rechecked; or `None` if z3 shows that there is none."""
        session = self._session
        with session.supposing(self._output != session.output(other, self._inputs)):
            if (model := session.model()) is None:
                return None
        row = {name: value_in(model, unknown) for name, unknown in self._inputs.items()}
        if len({signals(each, row)[each.output] for each in (self._network, other)}) == 1:
            raise Undecided("z3's counterexample failed its exact check")
        return row
