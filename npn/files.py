"""Reading and writing whole files, with errors that name the file."""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal, InvalidOperation
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any, TypeAlias, TypeVar
from uuid import uuid4

from npn.errors import InvalidInput, NpnError

FilePath: TypeAlias = str | os.PathLike[str]
T = TypeVar("T")

MAX_FILE_BYTES = 10**9
"""Of a file that is read whole, such as a model."""
MAX_PIPE_BYTES = 10**8
GUESSED_ENCODING = "Windows-1252"
"""Text that is no Unicode is taken for this, though any other code page would read as well."""

# A few names among numbers are too little to tell code pages apart: given them all, chardet takes
# most Western tables for Thai or Chinese.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_JSON_KINDS: Mapping[type, str] = {str: "a string", list: "a list", dict: "an object"}


class located:
    """Put `place` before the message of any `InvalidInput` raised inside.

    It stands round every single number, for which a generator would be too slow.
    """

    def __init__(self, place: object) -> None:
        self._place = place

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, InvalidInput):
            raise InvalidInput(f"{self._place}: {error}") from None


@contextmanager
def reading(path: FilePath) -> Iterator[None]:
    """Turn a failure to open or decode the file into an `InvalidInput` that names it."""
    try:
        yield
    except OSError as error:
        raise InvalidInput(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InvalidInput(f"{path}: this is not text that npn reads; save it as UTF-8") from None


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Blame the file for whatever a library raises on reading it as `kind`."""
    try:
        yield
    except (NpnError, MemoryError):
        raise
    except Exception as error:
        cause = str(error).partition("\n")[0]
        raise InvalidInput(f"this cannot be read as {kind} ({cause})") from None


def encoding_of(content: bytes) -> str:
    """What chardet makes of a file, or of its start. ASCII is a part of UTF-8."""
    import chardet  # here, so that `npn --help` does not wait for it

    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)
    return "utf-8" if found["encoding"] in ("ascii", None) else found["encoding"]


def read_bytes(path: FilePath) -> bytes:
    """A whole file. One past the limit is refused unread, and a pipe once it gets there."""
    with reading(path), open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size  # 0 for a pipe or a device
        if size > MAX_FILE_BYTES:
            raise InvalidInput(f"{path}: the file has more than {MAX_FILE_BYTES // 10**6:,} MB")
        limit = size or MAX_PIPE_BYTES
        content = file.read(limit + 1)
    if len(content) > limit:
        raise InvalidInput(
            f"{path}: this goes on past {limit // 10**6:,} MB; save it as an ordinary file first"
        )
    return content


def read_text(path: FilePath) -> str:
    return text_of(read_bytes(path), path)


def text_of(content: bytes, path: FilePath) -> str:
    with reading(path):
        return TextIOWrapper(BytesIO(content), encoding_of(content)).read()


def write_text(path: FilePath, text: str) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"))


def write_bytes(path: FilePath, content: bytes) -> None:
    """Replace the file whole or not at all. It keeps its permissions."""
    try:
        if Path(path).exists() and not Path(path).is_file():  # a pipe, or /dev/stdout
            Path(path).write_bytes(content)
            return
        target = Path(path).resolve()
        temporary = target.with_name(f".{uuid4().hex}.tmp")
        try:
            with temporary.open("xb") as file:
                if target.exists():  # before there is anything to read in it
                    shutil.copymode(target, temporary)
                file.write(content)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise InvalidInput(f"cannot write {path}: {error.strerror}") from None


def check_writable(path: FilePath) -> None:
    """Fail now, rather than after the work that was to be saved."""
    if Path(path).is_dir():
        raise InvalidInput(f"cannot write {path}: it is a folder")
    if not Path(path).exists() and not os.access(Path(path).parent, os.W_OK):
        raise InvalidInput(f"cannot write {path}: its folder is missing or read-only")


def is_same_file(first: FilePath, second: FilePath, *, must_exist: bool) -> bool:
    """Whether both lead to one ordinary file; or, unless it must exist, to one place."""
    if os.path.exists(first):
        return os.path.isfile(second) and os.path.samefile(first, second)
    return not must_exist and os.path.realpath(first) == os.path.realpath(second)


def read_json(path: FilePath, parse: Callable[[object], T]) -> T:
    """Read a JSON file with its numbers as exact decimals, and hand it to `parse`."""
    text = read_text(path)
    with located(path):
        return parse(parse_json(text))


def parse_json(text: str) -> object:
    try:
        return json.loads(
            text, parse_float=Decimal, parse_int=Decimal, object_pairs_hook=_without_repeats
        )
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InvalidInput(f"{place}: not valid JSON ({error.msg})") from None
    except RecursionError:
        raise InvalidInput("the JSON is nested too deeply") from None
    except InvalidOperation:
        raise InvalidInput("a number's exponent is too large") from None


def check_format(document: object, name: str, version: int) -> None:
    """Refuse a document of another format, or of a version that this release does not know."""
    if not isinstance(document, dict) or document.get("format") != name:
        raise InvalidInput(f'expected a JSON object with "format": "{name}"')
    found = document.get("version")
    if isinstance(found, bool) or not isinstance(found, int | Decimal):
        raise InvalidInput(f'expected "version": {version}')
    if found != version:
        raise InvalidInput(f"{name} version {found} is unknown; this release reads {version}")


def fields(document: object, /, **kinds: type) -> list[Any]:
    """The values of a JSON object that has exactly these keys, each of its kind.

    For example, `name, units = fields(document, name=str, units=list)`.
    """
    if not isinstance(document, dict):
        raise InvalidInput(f"expected an object with the keys {', '.join(kinds)}")
    for key in document:
        if key not in kinds:
            raise InvalidInput(f"unknown key {key!r}; the keys are {', '.join(kinds)}")
    for key, kind in kinds.items():
        if key not in document:
            raise InvalidInput(f"{key!r} is missing")
        if not isinstance(document[key], kind):
            raise InvalidInput(f"{key!r} must be {_JSON_KINDS[kind]}")
    return [document[key] for key in kinds]


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """`dict`, but a repeated key is an error, where JSON's reader would keep the last."""
    result: dict[str, object] = {}
    for key, value in pairs:
        if key in result:
            raise InvalidInput(f"the key {key!r} stands twice in one object")
        result[key] = value
    return result


def json_text(document: object, indent: str = "", *, width: int | None = None) -> str:
    """JSON for people and for diffs: one line to each record of a list.

    With `width`, just those records are broken up that are wider.
    """
    inner = indent + "  "

    def entry(start: str, part: object) -> str:
        if width is not None and len(line := start + _one_line(part)) < width - len(inner):
            return line
        return start + json_text(part, inner, width=width)

    if isinstance(document, dict) and any(isinstance(v, dict | list) for v in document.values()):
        lines = [entry(f"{_one_line(key)}: ", value) for key, value in document.items()]
        opening, closing = "{", "}"
    elif isinstance(document, list) and any(isinstance(item, dict) for item in document):
        lines = [_one_line(item) if width is None else entry("", item) for item in document]
        opening, closing = "[", "]"
    else:
        return _one_line(document)
    body = ",\n".join(inner + line for line in lines)
    return f"{opening}\n{body}\n{indent}{closing}"


def _one_line(document: object) -> str:
    return json.dumps(document, ensure_ascii=False, default=_decimal_json)


def _decimal_json(number: Decimal) -> int | str:
    """What `read_json` made of a number, in a form that it reads back as the same."""
    return int(number) if abs(number) < 2**53 and number == int(number) else str(number)


def printable(text: str) -> str:
    """With each control character but the newline and the tab spelled out, as in \\x1b.

    A terminal would take those for commands.
    """
    return _CONTROL.sub(lambda found: ascii(found[0]).strip("'"), text)


_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
