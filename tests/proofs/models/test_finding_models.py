"""How `verify` and a replay come by their models, samples and names of columns."""

from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest

from npn.formats.load import IsABlackBox, Loader
from npn.model.written import written_model
from npn_proofs.cli.reports import Reports
from npn_proofs.cli.running import Running
from npn_proofs.cli.verify import verify
from npn_proofs.witnesses import black_boxes
from npn_proofs.witnesses.black_boxes import Opener
from npn_proofs.witnesses.questions import asked_again
from tests.proofs.models.examples import OLD, from_age, given
from tests.proofs.models.test_asking_again import found, witness
from tests.refusals import refused_naming

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]

BOX = "def old(sick, age, dose): return age >= 65"
ROWS = "0,18,1.5\n1,70,2\n"


def unnamed(name, _loader):
    """`OLD`, but it knows its columns only by their positions."""
    model = written_model(OLD)
    new = {x.name: f"f{k}" for k, x in enumerate(model.fields)}
    fields = [replace(x, name=new[x.name], is_unnamed=True) for x in model.fields]
    return given(name, model.over(fields, new))


@pytest.fixture
def steps(monkeypatch):
    """Stand-ins for what `verify` does with its claims."""

    @contextmanager
    def loading(_):
        yield
        steps.has_loaded()

    steps = Mock(**{"settle.return_value": [Mock()]})
    monkeypatch.setattr(Running, "loading", loading)
    monkeypatch.setattr(Running, "audit", lambda *_, **__: nullcontext(steps))
    monkeypatch.setattr(Running, "save_queries", steps.save_queries)
    monkeypatch.setattr(Reports, "finish", steps.finish)
    monkeypatch.setattr("npn_spec.catalog.record_all", steps.record)
    monkeypatch.setattr("npn_proofs.run.plan.plan_settling", list)
    monkeypatch.setattr("npn_proofs.report.document.report_document", Mock())
    return steps


def claims(steps, line):
    verify.main(line.split(), standalone_mode=False)
    return steps.settle.call_args.args[0]


def test_the_claims_are_recorded_within_the_time_limit_and_then_settled_and_reported(steps):
    OLD.save("old.json")
    claims(steps, "old.json --rises age")
    order = ["record", "has_loaded", "settle", "save_queries", "finish"]
    assert [name for name, *_ in steps.method_calls] == order


def test_a_table_without_a_header_gives_a_model_no_names(steps, monkeypatch):
    monkeypatch.setattr(black_boxes, "read_model", unnamed)
    Path("bare.csv").write_text(ROWS)
    (claim,) = claims(steps, "m.json --robust bare.csv --radius 1 --no-header")
    assert list(claim.model.schema.fields) == ["f0", "f1", "f2"]


def test_a_witness_of_robustness_needs_the_black_boxs_sample_and_not_the_listed_rows(steps):
    Path("box.py").write_text(BOX)
    for name in ("sample.csv", "listed.csv"):
        Path(name).write_text(f"sick,age,dose\n{ROWS}")
    (claim,) = claims(steps, "box.py:old --robust listed.csv --radius 1 --within sample.csv")
    Path("listed.csv").unlink()
    stored = witness("box.py:old", copy=None, **claim.asked)
    stored["case"]["choices"]["original"] = {"sick": 0, "age": 18, "dose": 2}
    assert asked_again(stored, ["box.py:old"], Path()).claim.radii == claim.radii


def test_a_model_without_names_takes_those_of_its_witness(monkeypatch):
    monkeypatch.setattr(black_boxes, "read_model", unnamed)
    stored, cells = witness("m.json", copy=None), {"sick": 0, "age": 18, "dose": 2}
    stored["case"]["models"][0]["rows"] = [{"name": "original", "cells": cells, "label": 0}]
    (model,) = asked_again(stored, ["m.json"], Path()).claim.statement.models
    assert list(model.schema.fields) == list(cells)


@pytest.mark.parametrize("name", ["m.py", "M.PY", "m.py:f", "package.module:model.predict"])
def test_a_file_that_a_witness_names_is_not_opened_if_it_may_be_code(name):
    from_age(1).save("other.json")
    Path("other.json").rename(name)
    assert found(asked_again(witness(name), [], Path())) == ([(name, 65)], [])


def test_a_witness_must_say_true_or_false_of_its_score():
    with refused_naming("'score'"):
        asked_again(witness("m", score="no"), [], Path())


def test_a_black_box_without_a_sample_is_named_with_what_makes_it_one(monkeypatch):
    monkeypatch.setattr(black_boxes, "read_model", Mock(side_effect=IsABlackBox("no")))
    monkeypatch.setattr(black_boxes, "obstacle_in", lambda _: "a kernel")
    opener = Opener(Loader(), None, (), batch=False, may_fail=False)
    with refused_naming("m.onnx (a kernel) is"):
        opener.model("m.onnx")
    with refused_naming("a program is"):
        opener.program("serve", 1)
