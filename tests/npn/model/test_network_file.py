import json

import pytest
from hypothesis import given

import npn
from npn_proofs.strategies import networks
from tests.support import DATA, write

pytestmark = pytest.mark.trusted

GOOD = (DATA / "frozen/network-1.json").read_text()


@given(net=networks())
def test_a_saved_network_loads_equal(tmp_path_factory, net):
    path = tmp_path_factory.getbasetemp() / "net.json"
    net.save(path)
    assert npn.load(path) == net


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"npn-network"', '"other"', '"format": "npn-network"'),
        ('"version": 1', '"version": 2', "npn-network version 2 is unknown"),
        ('"real"', '"float"', "input 'age': the type 'float'"),
        ('"3/2"', '"3/0"', "unit 'u2': the weight of 'confused'"),
        ('"3/2"', "NaN", "the weight of 'confused': nan is not a finite"),
        ('"3/2"', "1e999999", "more than 4,000 digits"),
        ('"3/2"', "true", "not true or false"),
        ('"3/2"', "null", "architecture"),
        ('{"age": 1}', '{"agee": 1}', "reads 'agee', which is not defined"),
        ('{"age": 1}', '{"u2": 1}', "without cycles"),
        ('{"age": 1}', '{"age": 1, "age": 2}', "'age' stands twice"),
        ('"name": "u1"', '"name": "age"', "'age' is defined twice"),
        ('"output": "u2"', '"output": "u9"', "the output 'u9' is not defined"),
        ('"threshold": 65', '"treshold": 65', "unknown key 'treshold'"),
        ('"output": "u2"', '"output": ', r"line \d+, column \d+: not valid JSON"),
    ],
)
def test_a_malformed_file_is_refused_by_place(tmp_path, old, new, message):
    assert old in GOOD
    with pytest.raises(npn.InvalidInput, match=f"bad.json: .*{message}"):
        npn.load(write(tmp_path / "bad.json", GOOD.replace(old, new)))


def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path):
    saved = write(tmp_path / "net.json", "\ufeff" + GOOD.replace("\n", "\r\n"))
    assert npn.load(saved) == npn.load(DATA / "frozen/network-1.json")


def test_json_numbers_are_read_exactly(tmp_path):
    long = "0.30000000000000000001"
    net = npn.load(write(tmp_path / "net.json", GOOD.replace("65", long)))
    net.save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_text())["units"][0]["threshold"] == long


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    path = write(tmp_path / "net.json", GOOD)
    monkeypatch.setattr("pathlib.Path.replace", fail)
    with pytest.raises(npn.InvalidInput, match="No space"):
        npn.load(path).project({"age": 70}).save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == [GOOD]
