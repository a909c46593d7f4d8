import re

import pytest

import npn
from tests.benchmarks.circuits import expected_classes, found_class, right_class
from tests.support import CIRCUITS, cube, run_npn, write

# Each gives a AND (b OR NOT c), over the inputs a, b, c.
FILES = {
    "blif": ".model m\n.inputs a b \\\n c\n.outputs y\n.names a t y # out of order\n11 1\n"
    ".names b c t\n01 0\n.end\n",
    "pla": ".i 3\n.o 1\n.ilb a b c\n.p 2\n11- 1\n1-0 1\n.e\n",
    "bench": "INPUT(a)\nINPUT(b)\nINPUT(c)\nOUTPUT(y)\nn = XOR(c, b, b)\nm = NOT(b)\n"
    "t = nand(m, n)\ny = AND(a, t)\n",
    "truth": "10001010\n",
}


@pytest.mark.parametrize("suffix", FILES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_format_gives_its_function(tmp_path, suffix, newline):
    (path := tmp_path / f"c.{suffix}").write_text(FILES[suffix], newline=newline)
    assert npn.load_circuit(path).predict(cube(3)).tolist() == [0, 0, 0, 0, 1, 0, 1, 1]
    assert "Equal to the oracle" in run_npn("learn", "--exact", "--oracle", path).stdout


@pytest.mark.parametrize(
    ("suffix", "old", "new", "message"),
    [
        ("blif", ".end", ".latch y a", "line 9: '.latch' is not supported"),
        ("blif", ".end", ".subckt other", "line 9: '.subckt' is not supported"),
        ("blif", "b c t", "b y t", "depends on itself"),
        ("blif", "b c t", "b d t", "line 7: nothing drives 'd'"),
        ("blif", "11 1", "111 1", "line 6: expected 2 of"),
        ("blif", ".outputs y", ".outputs y t", "choose one with --signal: y, t"),
        ("pla", "1-0 1\n", "", ".p promises 2 cubes, but there are 1"),
        ("pla", ".p 2", ".mv 4 2", "line 4: '.mv 4 2' is not supported"),
        ("bench", "NOT", "DFF", "line 6: DFF of 1 is not supported"),
        ("truth", "10001010", "1000101", "line 1: expected 4 of"),
    ],
)
def test_what_is_unsupported_or_broken_is_refused(tmp_path, suffix, old, new, message):
    path = write(tmp_path / f"c.{suffix}", FILES[suffix].replace(old, new))
    with pytest.raises(npn.InvalidInput, match=re.escape(message)):
        npn.load_circuit(path)


@pytest.mark.skipif(not CIRCUITS.exists(), reason="the public circuits are not beside the checkout")
def test_public_circuits_get_their_class():
    entries = [entry for entry in expected_classes() if int(entry["support"]) <= 16]
    one_of_a_kind = {(entry["file"], entry["class"]): entry for entry in entries}.values()
    assert list(map(found_class, one_of_a_kind)) == list(map(right_class, one_of_a_kind))
