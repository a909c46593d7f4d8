"""What the tests of several trusted parts need."""

import re

import pytest

import npn


def refused(message, error=npn.InvalidInput):
    """`pytest.raises`, for an error with just this message."""
    return pytest.raises(error, match=rf"\A{re.escape(message)}\Z")
