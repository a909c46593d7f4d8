import json
import re

import pytest

import npn
from npn_proofs.witnesses.hard_cases import FOLDER
from tests.support import EXAMPLES, run_npn, write

CASE = FOLDER / "majority-of-pairs"
SAMPLE, TARGET = CASE.with_suffix(".csv"), CASE.with_suffix(".json")
SQUARE = "a,b\n0,0\n0,1\n1,0\n1,1\n"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "square.csv", SQUARE)
    write(
        tmp_path / "boxes.py",
        "def xor(a, b): return a != b\n"
        "def both(a, b): print('thinking'); return a and b\n"
        "def columns(rows): return rows[:, 0] & rows[:, 1]\n"
        "def broken(a, b): raise KeyError('oops')\n",
    )


def test_learn_predict_and_show():
    learned = run_npn("learn", SAMPLE, "--oracle", TARGET, "-o", "net.json", "--json")
    assert learned.exit_code == 0
    outcome = json.loads(learned.stdout)
    assert (outcome["verdict"], outcome["guarantee"]) == ("learned", "sample")
    assert outcome["units"] == len(npn.load("net.json").units)
    assert run_npn("predict", "net.json", SAMPLE).stdout == "1\n1\n0\n1\n0\n"
    assert run_npn("show", "net.json").stdout == f"{npn.load('net.json')}\n"


@pytest.mark.parametrize("oracle", [["boxes.py:both"], ["boxes.py:columns", "--batch"]])
def test_a_python_function_is_an_oracle_and_its_prints_stay_out_of_the_result(oracle):
    outcome = json.loads(run_npn("learn", "square.csv", "--json", "--oracle", *oracle).stdout)
    assert outcome["network"]["units"] == [
        {"name": "u1", "weights": {"a": 1, "b": 1}, "threshold": 2}
    ]


def test_curb_65_is_recovered_with_its_published_cut_offs():
    patients, rule = EXAMPLES / "synthetic-patients.csv", f"{EXAMPLES}/curb65.py:severe"
    rules = run_npn("learn", patients, "--oracle", rule).stdout
    for cut_off in "bun >= 21", "rate >= 30", "systolic <= 89", "diastolic <= 60", "age >= 65":
        assert f"{cut_off}\n" in rules


def test_xor_is_a_checked_no(tmp_path):
    result = run_npn("learn", "square.csv", "--oracle", "boxes.py:xor", "-o", "net.json", "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["verdict"] == "not-representable"
    assert not (tmp_path / "net.json").exists()


def test_the_algorithm_as_printed_gets_stuck_without_blaming_the_target():
    result = run_npn("learn", SAMPLE, "--oracle", TARGET, "--as-printed", "--json")
    assert result.exit_code == 3
    assert json.loads(result.stdout)["verdict"] == "undecided"
    assert "as printed is stuck" in result.stderr


def test_a_known_tree_keeps_its_shape(tmp_path):
    document = json.loads(TARGET.read_text())
    for unit in document["units"]:
        unit.update(weights=dict.fromkeys(unit["weights"]), threshold=None)
    tree = write(tmp_path / "tree.json", json.dumps(document))
    run_npn("learn", SAMPLE, "--oracle", TARGET, "--architecture", tree, "-o", "net.json")
    wiring = [list(unit.weights) for unit in npn.load("net.json").units]
    assert wiring == [["x0", "x1"], ["x2", "x3"], ["u1", "u2", "x4"]]
    assert run_npn("predict", "net.json", SAMPLE).stdout == "1\n1\n0\n1\n0\n"


@pytest.mark.parametrize(
    ("sample", "options", "message"),
    [
        ("a,b\n0,nan\n", [], r"row 1 \(line 2\), column 'b'"),
        ("a,b\n0,1\n-inf,1\n", [], r"row 2 \(line 3\), column 'a'"),
        ("a,b\n0,\n", [], "column 'b': the cell is empty"),
        ("a,b\n0,1\n1\n", [], r"row 2 \(line 3\) has 1 cell"),
        ("a,b\n", [], "no rows"),
        ("", [], "the file is empty"),
        ("a,c\n0,1\n", [], "'c'"),
        ("a,b,y\n0,1,1\n", ["--label", "y"], "row 1 of the sample has the label 1"),
        ("a,b,y\n0,1,2\n", ["--label", "y"], "column 'y': 2 is no label"),
        (SQUARE, ["--label", "y"], "no column 'y'"),
        (SQUARE, ["--oracle", "boxes.py:broken"], "KeyError: 'oops'\n.*the row a=1, b=0"),
        (SQUARE, ["--oracle", "boxes.py:absent"], "defines no 'absent'"),
        (SQUARE, ["--oracle", "boxes.py"], "name the function"),
        (SQUARE, ["--oracle", "absent.json"], "absent.json: No such file"),
        (SQUARE, ["-o", "absent/net.json"], "cannot write"),
    ],
)
def test_bad_input_gets_one_message_and_exit_code_2(tmp_path, sample, options, message):
    write(tmp_path / "sample.csv", sample)
    result = run_npn("learn", "sample.csv", "--oracle", "boxes.py:both", *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert len(re.findall("^Error:", result.stderr, re.MULTILINE)) == 1
    assert re.search(message, result.stderr)
