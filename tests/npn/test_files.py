"""Whole files and JSON: what is read exactly, what is refused, and how a file is replaced."""

import json
import os
import stat
import unicodedata
from decimal import Decimal
from pathlib import Path

import pytest

from npn import files
from npn.errors import InvalidInput, Undecided
from tests.refusals import refused, refused_naming

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]

TEXT = "name,Größe,Preis €\nMüller,1.75,1200\nJosé,1.62,950\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_is_read_in_any_usual_encoding(encoding):
    Path("t").write_bytes(TEXT.encode(encoding))
    assert files.read_text("t") == TEXT


@pytest.mark.parametrize("content", [b"a,b\n", b"", bytes(range(32)) * 4])
def test_what_shows_no_encoding_is_taken_for_utf_8(content):
    assert files.encoding_of(content) == "utf-8"


def test_the_last_byte_counts_for_the_encoding():
    assert files.text_of(b"one cafe, two caf\xe9", "t") == "one cafe, two café"


def test_a_file_that_cannot_be_read_is_named():
    with refused_naming("gone.txt", "No such file"):
        files.read_text("gone.txt")
    with refused_naming("image.png", "UTF-8"):
        files.text_of(bytes(range(256)), "image.png")


def test_a_place_goes_before_the_message():
    with refused("a.csv: line 3: bad"), files.located("a.csv"), files.located("line 3"):
        raise InvalidInput("bad")


def test_a_library_that_fails_blames_the_file_in_one_line():
    with refused_naming("a model", "(first)"), files.parsing("a model"):
        raise RuntimeError("first\nsecond")


@pytest.mark.parametrize("error", [MemoryError, Undecided])
def test_running_out_of_memory_or_time_does_not_blame_the_file(error):
    with pytest.raises(error), files.parsing("a model"):
        raise error


def test_a_file_is_read_whole_up_to_the_limit_for_files(monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 5)
    monkeypatch.setattr(files, "MAX_PIPE_BYTES", 2)
    Path("t").write_bytes(b"12345")
    assert files.read_bytes("t") == b"12345"
    Path("t").write_bytes(b"123456")
    with refused_naming("t: ", "more than"):
        files.read_bytes("t")


def test_a_file_of_more_than_a_gigabyte_is_refused_unread():
    with open("t", "wb") as file:
        file.truncate(10**9 + 1)  # a hole, which takes no room
    with refused_naming("1,000 MB"):
        files.read_bytes("t")


def piped(content):
    source, sink = os.pipe()
    os.write(sink, content)
    os.close(sink)
    try:
        return files.read_bytes(f"/dev/fd/{source}")
    finally:
        os.close(source)


def test_a_pipe_is_read_whole_or_refused_and_never_cut_short(monkeypatch):
    assert piped(b"1" * 1000) == b"1" * 1000
    monkeypatch.setattr(files, "MAX_PIPE_BYTES", 5)
    assert piped(b"12345") == b"12345"
    with refused_naming("goes on past"):
        piped(b"123456")


def test_a_device_without_end_is_refused():
    with refused_naming("100 MB"):
        files.read_bytes("/dev/zero")


def test_a_file_is_replaced_through_its_link_and_keeps_its_mode():
    files.write_text("t", "old")
    Path("t").chmod(0o604)
    Path("link").symlink_to("t")
    with open("t") as old:
        files.write_text("link", "é\ud800")
        assert old.read() == "old"  # whoever is reading it sees no half of the new one
    assert Path("t").read_bytes() == "é\\ud800".encode()
    assert stat.S_IMODE(Path("t").stat().st_mode) == 0o604
    assert sorted(os.listdir()) == ["link", "t"]


def test_a_write_that_fails_leaves_all_as_it_was(monkeypatch):
    files.write_bytes("t", b"old")
    with pytest.raises(TypeError):
        files.write_bytes("t", None)
    with refused_naming("gone/t", "No such file"):
        files.write_bytes("gone/t", b"")
    monkeypatch.setattr(Path, "replace", lambda *_: os.rmdir("gone"))
    with refused_naming("cannot write new"):
        files.write_bytes("new", b"")
    assert (os.listdir(), Path("t").read_bytes()) == (["t"], b"old")


def test_a_pipe_is_written_to_and_not_replaced():
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        files.write_bytes("pipe", b"rows")
        assert reader.read() == b"rows"


def test_a_place_that_cannot_be_written_is_refused_beforehand(monkeypatch):
    files.check_writable("new")
    for path, cause in [(".", "is a folder"), ("gone/t", "missing")]:
        with refused_naming(cause):
            files.check_writable(path)
    monkeypatch.setattr(os, "access", lambda *_: False)
    files.check_writable(os.devnull)  # its folder is not ours, and need not be


@pytest.mark.parametrize(
    ("first", "second", "if_it_must_exist", "otherwise"),
    [
        ("a", "link", True, True),
        ("a", "b", False, False),
        ("a", "new", False, False),
        ("new", "./new", False, True),
        ("new", "other", False, False),
        (os.devnull, os.devnull, False, False),
    ],
)
def test_which_paths_lead_to_one_file(first, second, if_it_must_exist, otherwise):
    Path("a").touch()
    Path("b").touch()
    os.link("a", "link")
    assert files.is_same_file(first, second, must_exist=True) is if_it_must_exist
    assert files.is_same_file(first, second, must_exist=False) is otherwise


def test_numbers_in_json_keep_every_digit():
    Path("t").write_text('{"a": [0.10000000000000000001, 7]}')
    assert files.read_json("t", dict) == {"a": [Decimal("0.10000000000000000001"), 7]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[1,\n  ?]", "line 2, column 3: "),
        ("[" * 100_000, "nested"),
        ("1e" + "9" * 30, "exponent"),
        ('{"a": 1, "a": 2}', "'a' stands twice"),
    ],
    ids=lambda text: text[:9],
)
def test_bad_json_is_refused(text, cause):
    with refused_naming(cause):
        files.parse_json(text)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ([], '"format"'),
        ({"format": "other", "version": 1}, '"format"'),
        ({"format": "ours"}, '"version": 1'),
        ({"format": "ours", "version": True}, '"version": 1'),
        ({"format": "ours", "version": 2}, "version 2"),
    ],
)
def test_only_a_known_format_and_version_is_read(document, cause):
    for version in (1, Decimal(1)):
        files.check_format({"format": "ours", "version": version}, "ours", 1)
    with refused_naming(cause):
        files.check_format(document, "ours", 1)


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ([], "the keys a, b, c"),
        ({"a": "", "b": [], "c": {}, "d": 1}, "'d'"),
        ({"a": "", "b": []}, "'c' is missing"),
        ({"a": 1, "b": [], "c": {}}, "'a' must be a string"),
        ({"a": "", "b": 1, "c": {}}, "'b' must be a list"),
        ({"a": "", "b": [], "c": 1}, "'c' must be an object"),
    ],
)
def test_an_object_must_have_just_its_keys(document, cause):
    assert files.fields({"c": {}, "b": [], "a": ""}, a=str, b=list, c=dict) == ["", [], {}]
    with pytest.raises(InvalidInput, match=rf"{cause}(?!\w)"):
        files.fields(document, a=str, b=list, c=dict)


def test_json_has_one_line_to_each_record():
    document = {"é": [1, 2], "units": [{"w": {"a": 1}}, 0], "more": {"a": {"b": 1}, "c": 2}}
    assert files.json_text(document).splitlines() == [
        "{",
        '  "é": [1, 2],',
        '  "units": [',
        '    {"w": {"a": 1}},',
        "    0",
        "  ],",
        '  "more": {',
        '    "a": {"b": 1},',
        '    "c": 2',
        "  }",
        "}",
    ]


def test_with_a_width_only_wider_records_are_broken_up():
    document, line = [{"a": [1], "b": 2}, 0], '  {"a": [1], "b": 2},'
    assert files.json_text(document, width=len(line)).splitlines() == ["[", line, "  0", "]"]
    narrow = files.json_text(document, width=len(line) - 1)
    assert narrow.splitlines()[1:5] == ["  {", '    "a": [1],', '    "b": 2', "  },"]


def test_a_number_that_some_reader_would_round_is_written_as_a_string():
    numbers = [Decimal(each) for each in ("2.0", "0.1", 2**53 - 1, -(2**53))]
    assert json.loads(files.json_text(numbers)) == [2, "0.1", 2**53 - 1, str(-(2**53))]


def test_no_command_to_a_terminal_is_printed():
    assert files.printable("é\x1b[1m\t\u202e\n") == "é\\x1b[1m\t\\u202e\n"
    shown = files.printable("".join(map(chr, range(0x2100))))
    assert {each for each in shown if unicodedata.category(each) == "Cc"} == {"\t", "\n"}
    assert not {"RLO", "RLE", "RLI", "PDI"} & set(map(unicodedata.bidirectional, shown))
