"""What a user of Hypothesis or CrossHair would write, to test a function within a sample's ranges.

It runs as a program of its own, in a folder with `old.py`, `new.py` and `job.json`. Hypothesis
draws constants from the modules that are loaded, and so sees only those of the two functions.
A case is a row, with the cell `raised` too if the question compares two rows.
"""

import importlib
import json
import sys
import time
from contextlib import suppress
from decimal import Decimal
from functools import partial
from inspect import Signature
from pathlib import Path


def breaks(question, order, old, new, case):
    """Whether the case refutes `new`. To raise is to fail every question."""
    kind, _, value = question.partition(" ")
    row = {name: cell for name, cell in case.items() if name != "raised"}
    rank = order.index if order else lambda answer: answer
    try:
        answer = new(**row)
        if kind in ("rises", "falls"):
            low, high = row[value], case["raised"]
            if high < low:
                low, high = high, low
            before, after = (rank(new(**{**row, value: cell})) for cell in (low, high))
            return after < before if kind == "rises" else after > before
    except (ArithmeticError, LookupError):
        return True
    if kind == "at-least":
        return answer < float(value)
    return kind == "equals" and answer != old(**row)


def values_of(sample, question):
    """The different values of each cell of a case."""
    columns = {name: sorted({row[name] for row in sample} - {None}) for name in sample[0]}
    kind, _, name = question.partition(" ")
    return columns | ({"raised": columns[name]} if kind in ("rises", "falls") else {})


class Stop(BaseException):
    """Hypothesis has no limit on its time, and lets this through."""


def by_hypothesis(columns, may_be_empty, fails, seconds):
    from hypothesis import HealthCheck, Phase, given, seed, settings
    from hypothesis import strategies as st

    def cells(name, values):
        low, high = values[0], values[-1]
        if isinstance(low, str):
            return st.sampled_from(values)
        if isinstance(low, int):
            numbers = st.integers(low, high)
        else:
            places = max(-Decimal(str(each)).as_tuple().exponent for each in values)
            numbers = st.decimals(str(low), str(high), places=places).map(float)
            # Only `floats` tries the constants in the source.
            numbers |= st.floats(low, high).map(lambda number: round(number, places))
        return numbers | st.none() if name in may_be_empty else numbers

    found, start = [], time.process_time()

    @seed(0)
    @settings(
        max_examples=10**9,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.fixed_dictionaries({name: cells(name, own) for name, own in columns.items()}))
    def test(case):
        if fails(case):
            found.append(case)
        if found or time.process_time() > start + seconds:
            raise Stop

    with suppress(Stop):
        test()
    return found, time.process_time() - start


def by_crosshair(columns, may_be_empty, fails, seconds):
    """It may use any float in a column of decimals. Its ranges cost it no paths."""
    import z3
    from crosshair.core import deep_realize, explore_paths, proxy_for_type
    from crosshair.core_and_libs import NoTracing
    from crosshair.libimpl.builtinslib import (
        ModelingDirector,
        RealBasedSymbolicFloat,
        SymbolicBoundedInt,
    )
    from crosshair.options import DEFAULT_OPTIONS, AnalysisOptionSet
    from crosshair.statespace import RootNode, context_statespace

    def cell(name, values):
        low, high = values[0], values[-1]
        if name in may_be_empty and proxy_for_type(bool, f"{name}_is_empty"):
            return None
        with NoTracing():
            if isinstance(low, int):
                return SymbolicBoundedInt(name, int, low, high)
            if isinstance(low, float):
                number = RealBasedSymbolicFloat(name, float)
                space = context_statespace()
                space.add(z3.And(low <= number.var, number.var <= high))
                return number
            position = SymbolicBoundedInt(name, int, 0, len(values) - 1)
        return next(each for k, each in enumerate(values) if k == position)

    def test(_):
        with NoTracing():
            director = context_statespace().extra(ModelingDirector)
            director.global_representations[float] = RealBasedSymbolicFloat
        case = {name: cell(name, values) for name, values in columns.items()}
        if fails(case):
            case = deep_realize(case)
            with NoTracing():
                if fails(case):  # CrossHair's floats are real numbers, so it may be wrong
                    found.append(case)

    def after_a_path(space, given, used, result, error, stack):
        assert error is None, error
        return found or None

    found, start = [], time.process_time()
    limits = AnalysisOptionSet(per_condition_timeout=seconds, max_uninteresting_iterations=0)
    options = DEFAULT_OPTIONS.overlay(limits)
    next(iter(explore_paths(test, Signature(), options, RootNode(), after_a_path)), None)
    return found, time.process_time() - start


def main():
    job = json.loads(Path("job.json").read_text())
    sys.path.insert(0, "")
    old, new = (getattr(importlib.import_module(x), job["function"]) for x in ("old", "new"))
    may_be_empty = {name for row in job["sample"] for name in row if row[name] is None}

    def search(tester, question, seconds):
        fails = partial(breaks, question, job["order"], old, new)
        return tester(values_of(job["sample"], question), may_be_empty, fails, seconds)

    testers = by_hypothesis, by_crosshair
    print(json.dumps([[search(each, *asked) for asked in job["searches"]] for each in testers]))


if __name__ == "__main__":
    main()
