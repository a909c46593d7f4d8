"""What the tests of several trusted parts need."""

import re

import pytest

import npn


def refused(message, error=npn.InvalidInput):
    """`pytest.raises`, for an error with just this message."""
    return pytest.raises(error, match=rf"\A{re.escape(message)}\Z")


def refused_naming(*parts, error=npn.InvalidInput):
    """`pytest.raises`, for an error whose message has each of these, in whatever words."""
    wanted = "".join(f"(?=.*{re.escape(str(part))})" for part in parts)
    return pytest.raises(error, match=rf"(?s)\A{wanted}")
