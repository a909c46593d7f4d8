"""A cache must tell an oracle from itself after an edit, wherever in the user's code that lies."""

import importlib
import sys

import pytest

from npn.formats.python_code import load_module
from npn.oracles.identity import of_object

ORACLES = {
    "closure": "def make(limit): return lambda age: age > limit\nf = make(CUT)",
    "object": "class M:\n def __init__(s, x): s.x = x\n def predict(s, X): return X > s.x\n"
    "f = M(CUT)",
    "class": "class C: limit = CUT\ndef f(age): return age > C.limit",
    "derived": "BASE = CUT\nLIMIT = BASE + 1\ndef f(age): return age > LIMIT",
    "item": "C = {}\nC['limit'] = CUT\ndef f(age): return age > C['limit']",
    "listed": "def old(age): return age > CUT\nTESTS = [old]\ndef f(age): return TESTS[0](age)",
    "default": "def f(age, limits=(CUT,)): return age > limits[0]",
    "module": "import cut_offs\ndef f(age): return cut_offs.is_old(age)",
    "imported": "from cut_offs import LIMIT\ndef f(age): return age > LIMIT",
}


@pytest.mark.parametrize("code", ORACLES.values(), ids=ORACLES)
def test_a_fingerprint_changes_just_with_what_the_oracle_depends_on(code, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)

    def fingerprint(name, cut, unrelated=""):
        helpers = f"LIMIT = {cut}\ndef is_old(age): return age > {cut}\n"
        (tmp_path / "cut_offs.py").write_text(helpers)
        file = tmp_path / f"{name}.py"
        file.write_text(unrelated + code.replace("CUT", cut))
        importlib.invalidate_caches()
        try:
            return of_object(load_module(str(file)).f).fingerprint()
        finally:
            sys.modules.pop("cut_offs", None)

    first = fingerprint("first", "50")
    assert fingerprint("same", "50", "# a note\nBUDGET = 9\n") == first
    assert fingerprint("edited", "153") != first
