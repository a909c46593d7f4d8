import pytest
import z3


@pytest.fixture
def options(monkeypatch):
    """What z3 is told before each query."""
    told, tell = [], z3.Solver.set

    def spy(self, **options):
        told.append(options)
        tell(self, **options)

    monkeypatch.setattr(z3.Solver, "set", spy)
    return told
