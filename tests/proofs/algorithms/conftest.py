"""A worker, a clock and a kind of case that are only pretended, so that no test has to wait."""

import pickle
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from npn import deadline
from npn_proofs.cases import kinds
from npn_proofs.cases.kind import DrawnKind
from npn_proofs.engines import runs
from npn_proofs.guard import runner
from npn_proofs.guard.trial import Trial


@pytest.fixture(autouse=True)
def _no_built_in_claims(monkeypatch):
    """Loading them would take longer than most of these tests."""
    monkeypatch.setattr("npn_proofs.engines.drawing.built_in_claims", tuple)


@pytest.fixture
def draw_in_order(monkeypatch):
    """A stand-in for `draw_until` whose strategy is a plain list. It notes how it was asked."""

    def draw_until(cases, visit, is_enough, seed, *, draws):
        draw_until.asked = {"seed": seed, "draws": draws}
        for case in cases:
            if not is_enough():
                draw_until.drawn += 1
                visit(case)

    draw_until.drawn = 0
    monkeypatch.setattr(runs, "draw_until", draw_until)
    return draw_until


class Numbers(DrawnKind):
    """Whole numbers, where the step to a smaller case is to take one off."""

    drawn = ()
    text = staticmethod(str)

    def strategy(self):
        return self.drawn

    def smaller(self, n):
        return [n - 1] if n else []

    def to_json(self, n):
        return {"n": n}

    def from_json(self, document):
        return document["n"]


@pytest.fixture
def numbers(monkeypatch, draw_in_order):
    """The kind of a claim over `int`."""
    monkeypatch.setitem(kinds.DRAWN_KINDS, int, kind := Numbers())
    return kind


class Workers:
    """Stands for the pool and the clock. A test says what the user's code does on each case."""

    def __init__(self):
        self.now, self.started, self.alive = 0, 0, 0
        self.cases, self.seeds, self.waits = [], [], []
        self.trial, self.seconds = lambda case: Trial(1), lambda case: 0
        self.load, self.seconds_to_load = lambda: None, 0

    @contextmanager
    def pool(self, size):
        assert size == 1
        self.started += 1
        self.alive += 1
        yield self
        self.alive -= 1
        self.now += 1  # to end a process takes time too

    def submit(self, function, sent, seed=None):
        assert self.alive > 0
        if function is runner._load:
            self.claim = pickle.loads(sent)
            return self._future(self.seconds_to_load, self.load)
        assert function is runner._run
        self.seeds.append(seed)
        self.cases.append(case := pickle.loads(sent))
        return self._future(self.seconds(case), lambda: self.trial(case))

    def _future(self, seconds, answer):
        def result(wait):
            self.waits.append(wait)
            self.now += min(seconds, wait)
            if seconds > wait:
                raise TimeoutError
            return answer()

        return SimpleNamespace(result=result)


@pytest.fixture
def workers(monkeypatch):
    pretended = Workers()
    clock = SimpleNamespace(monotonic=lambda: pretended.now)
    monkeypatch.setattr(runner, "local_pool", pretended.pool)
    monkeypatch.setattr(deadline, "time", clock)
    monkeypatch.setattr(runs, "time", clock)
    return pretended
