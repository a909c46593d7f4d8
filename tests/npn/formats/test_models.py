"""What a command takes as a MODEL: a network file or a circuit, and no black box."""

import pickle

import pytest

import npn
from npn.formats.load import Loader
from tests.support import EXAMPLES, network, run_npn, write

ALARM = network(("u", {"a": 1, "b": 1}, 2), a="boolean", b="boolean")


@pytest.mark.parametrize(
    "name",
    [EXAMPLES / "curb65.py", f"{EXAMPLES}/curb65.py:severe", "m.ONNX", "m.pkl", "my.rules:severe"],
)
def test_a_black_box_is_sent_to_learn(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.pkl").write_bytes(pickle.dumps([1]))
    with pytest.raises(npn.InvalidInput, match=r"only a network file or a circuit.*npn learn"):
        Loader().network(name)


@pytest.mark.parametrize("name", ["gone.json", "12:30.json", "gone.blif"])
def test_a_missing_file_is_no_black_box(name, tmp_path):
    with pytest.raises(npn.InvalidInput, match="No such file"):
        Loader().network(tmp_path / name)


def test_a_network_may_have_any_name(tmp_path):
    ALARM.save(tmp_path / "alarm.py")
    assert Loader().network(tmp_path / "alarm.py") == ALARM


def test_predict_show_and_export_take_a_circuit(tmp_path):
    text = "INPUT(a)\nINPUT(b)\nOUTPUT(y)\nOUTPUT(z)\ny = AND(a, b)\nz = NOT(a)"
    circuit, rows = write(tmp_path / "c.bench", text), write(tmp_path / "r.csv", "a,b\n1,0\n1,1\n")
    assert run_npn("predict", circuit, rows, "--signal", "y").stdout == "0\n1\n"
    assert "flipped by: b 0 -> 1" in run_npn("predict", circuit, rows, "--signal=y", "--why").stdout
    assert "y = a + b >= 2" in run_npn("show", circuit, "--signal", "y").stdout
    assert run_npn("export", circuit, "--signal", "z", "-o", tmp_path / "z.py").exit_code == 0
    assert run_npn("predict", circuit, rows).exit_code == 2


@pytest.mark.parametrize("command", [["predict", "rows.csv"], ["show"], ["export", "-o", "x.dot"]])
def test_no_command_runs_a_black_box_as_a_model(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = run_npn(command[0], f"{EXAMPLES}/curb65.py:severe", *command[1:])
    assert (ran.exit_code, "npn learn" in ran.stderr) == (2, True)
