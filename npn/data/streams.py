"""The bytes of a table, whether they come from a file, a pipe or a gzip archive."""

from __future__ import annotations

import gzip
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BufferedReader, BytesIO
from typing import Any

from npn.data.grid import check_expansion
from npn.errors import InvalidInput
from npn.files import FilePath

START = 2**20
"""The format and the encoding are judged by so many bytes."""
MAX_BYTES_IN_MEMORY = 10**9
_GZIP = b"\x1f\x8b"


@contextmanager
def opened(path: FilePath) -> Iterator[BufferedReader[Any]]:
    """The file, or standard input for -, unpacked. Its `peek` gives the first `START` bytes."""
    with open(os.dup(0) if path == "-" else path, "rb") as source:
        # One buffer alone would peek only at what a pipe has delivered so far.
        file = BufferedReader(source, START)
        yield _unzipped(file) if file.peek().startswith(_GZIP) else file


def seekable(file: BufferedReader[Any]) -> BufferedReader[Any]:
    """For the formats that are read from their end, which a pipe does not allow."""
    return file if file.seekable() else _in_memory(file, "give its path instead of a pipe")


def _unzipped(file: BufferedReader[Any]) -> BufferedReader[Any]:
    """It is unpacked whole, so that too much is refused at once."""
    try:
        with gzip.open(file) as archive:
            return _in_memory(archive, "unpack it first")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InvalidInput(f"this is not a whole gzip file ({error})") from None


def _in_memory(file: BufferedIOBase, advice: str) -> BufferedReader[Any]:
    content = BytesIO()
    while block := file.read(START):
        content.write(block)
        check_expansion(content.tell(), MAX_BYTES_IN_MEMORY, advice)
    content.seek(0)
    return BufferedReader(content, START)
