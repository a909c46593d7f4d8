"""A body may catch any error but the refusal of something that it has written."""

import pytest

from npn_spec.language.case import record
from tests.refusals import refused_naming

pytestmark = pytest.mark.trusted

SOURCE = """
def branch(a): return 1 if a else 0
def body(case):
    f, a = case.network(), case.bit('a')
    try: {}
    except Exception: pass
    return a
"""


def test_a_refusal_inside_a_helper_cannot_be_swallowed(load):
    with refused_naming("cannot branch"):
        record(load(SOURCE.format("branch(a)")).body)


def test_any_other_error_can(load):
    assert record(load(SOURCE.format("f.inputs & 3")).body).choices
