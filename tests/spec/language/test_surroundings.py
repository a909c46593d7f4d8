"""What lies round a claim does not change it: other globals, the folder, values past [0, 1]."""

import sys
from pathlib import Path

import pytest

from npn_spec import ONES, claim, claims
from npn_spec.language.case import record
from npn_spec.language.meaning import Meaning
from tests.spec.language.support import term, tree

pytestmark = pytest.mark.trusted

CORNERS = [ONES]


def test_a_body_may_name_a_built_in_module_and_a_list_of_terms():
    def body(case):
        return case.network()(CORNERS[0]) & (sys.maxsize > 0)

    assert record(body).has_network


def test_a_built_in_claim_has_one_location_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = Path(claims.__file__).with_name("new.py")
    body = eval(compile("lambda case: case", file, "eval"))
    assert claim("c")(body).location == "npn_spec/new.py, line 1"


def test_a_unit_that_fires_only_past_one_is_constant():
    is_constant = term("case.project(f, onto=f.inputs, at=ZEROS).is_constant()")
    assert Meaning(tree(("u", {"x": 1}, 2), x="real"), {})(is_constant)
