import pytest

from tests.proofs.run.made_up import CITED, false_at_two, true_at_each_size


@pytest.fixture(autouse=True)
def _few_built_in_claims(monkeypatch):
    """Loading the real ones, with their witnesses, would take longer than all these tests."""
    claims = (CITED, false_at_two, true_at_each_size)
    monkeypatch.setattr("npn_spec.catalog.built_in_claims", lambda: claims)
    monkeypatch.setattr("npn_proofs.engines.drawing.built_in_claims", lambda: claims)
    monkeypatch.setattr("npn_proofs.run.audit.stored_witnesses", lambda *_: [])
