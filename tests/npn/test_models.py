"""What a command takes as a MODEL: a network file or a circuit, and no black box."""

import pickle

import pytest

import npn
from npn.formats.circuits import Reading
from tests.support import EXAMPLES, network

ALARM = network(("u", {"a": 1, "b": 1}, 2), a="boolean", b="boolean")


@pytest.mark.parametrize(
    "name",
    [EXAMPLES / "curb65.py", f"{EXAMPLES}/curb65.py:severe", "m.ONNX", "m.pkl", "my.rules:severe"],
)
def test_a_black_box_is_sent_to_learn(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "m.pkl").write_bytes(pickle.dumps([1]))
    with pytest.raises(npn.InvalidInput, match=r"only a network file or a circuit.*npn learn"):
        Reading().network(name)


@pytest.mark.parametrize("name", ["gone.json", "12:30.json", "gone.blif"])
def test_a_missing_file_is_no_black_box(name, tmp_path):
    with pytest.raises(npn.InvalidInput, match="No such file"):
        Reading().network(tmp_path / name)


def test_a_network_may_have_any_name(tmp_path):
    ALARM.save(tmp_path / "alarm.py")
    assert Reading().network(tmp_path / "alarm.py") == ALARM
