"""A witness of `verify` asks its own question again, of today's models."""

from pathlib import Path

import pytest

import npn
from npn.model.network.document import to_document
from npn.model.ranges import Bounds, Range
from npn_proofs.witnesses.questions import asked_again
from tests.proofs.models.examples import CIRCUIT, INPUTS, OLD, from_age
from tests.refusals import refused

FOLDER = Path("witnesses")
COPY = to_document(OLD.inputs, OLD.units, OLD.output)

pytestmark = [pytest.mark.trusted, pytest.mark.usefixtures("here")]


def witness(*names, copy=COPY, **question):
    usual = {"signal": None, "truth_digits": None, "within": "a.csv", "ranges": {}}
    models = [{"name": name, "network": copy, "rows": []} for name in names]
    return {
        "claim": "its.id",
        "question": usual | {"asks": "rises", "of": "age"} | question,
        "case": {"choices": {}, "models": models},
    }


def found(asked):
    """The name and the age limit of each model, and where they were."""
    models = asked.claim.statement.models
    return [(each.name, each.model.written.units[0].threshold) for each in models], asked.paths


def test_the_model_is_the_given_one_or_here_or_beside_the_witness_or_its_copy():
    stored = witness("m.json")
    asked = asked_again(stored, [], FOLDER)
    assert found(asked) == ([("m.json", 65)], [])
    assert asked.notes == [
        "There is no m.json here, so this is the copy that the witness holds; "
        "for today's model, add --model."
    ]
    FOLDER.mkdir()
    from_age(1).save(FOLDER / "m.json")
    assert found(asked_again(stored, [], FOLDER)) == ([("m.json", 1)], [str(FOLDER / "m.json")])
    from_age(2).save("m.json")
    assert found(asked_again(stored, [], FOLDER)) == ([("m.json", 2)], ["m.json"])
    from_age(3).save("new.json")
    asked = asked_again(stored, ["new.json"], FOLDER)
    assert (found(asked), asked.notes) == (([("new.json", 3)], ["new.json"]), [])


def test_the_question_keeps_its_id_its_effect_and_its_bounds():
    claim = asked_again(witness("m", asks="falls", ranges={"age": [1, None]}), [], FOLDER).claim
    assert (claim.id, claim.asked["asks"], claim.asked["of"]) == ("its.id", "falls", "age")
    assert claim.statement.models[0].bounds == Bounds({"age": Range(1, None)}, "a.csv")


def test_of_two_models_only_the_first_need_be_given():
    from_age(1).save("new.json")
    asked = asked_again(witness("a", "b", asks="equals"), ["new.json"], FOLDER)
    assert found(asked) == ([("new.json", 1), ("b", 65)], [])
    assert asked.claim.asked["asks"] == "equals"


def test_a_circuit_is_read_as_it_was_and_without_a_second_warning(recwarn):
    Path("c.bench").write_text(CIRCUIT)
    Path("t.truth").write_text("0110\n")

    def model(name, **reading):
        asked = asked_again(witness(name, **reading), [], FOLDER)
        return asked.claim.statement.models[0]

    circuit = model("c.bench", of="a", signal="z")
    assert (circuit.signal, circuit.model.written.output) == ("z", "z")
    assert len(model("t.truth", of="x0", truth_digits="hex").types) == 4
    assert len(model("t.truth", of="x0").types) == 2
    assert not recwarn


@pytest.mark.parametrize(
    ("stored", "message"),
    [
        (witness("m", signal=3), "question: its signal or its truth_digits are of the wrong kind"),
        (
            witness("m", truth_digits="octal"),
            "question: its signal or its truth_digits are of the wrong kind",
        ),
        (witness("m", asks="sings"), "'sings' is no question about 1 models"),
        (witness("m", asks="equals"), "'equals' is no question about 1 models"),
        (witness("a", "b"), "'rises' is no question about 2 models"),
        (witness("m", copy=None), "it holds no copy of m; name that model with --model"),
    ],
)
def test_a_damaged_question_is_refused(stored, message):
    with refused(message):
        asked_again(stored, [], FOLDER)


@pytest.mark.parametrize("field", ["within", "ranges", "asks", "of"])
def test_a_field_of_the_wrong_kind_is_refused(field):
    with pytest.raises(npn.InvalidInput, match=f"^question: .*{field}"):
        asked_again(witness("m", **{field: 3}), [], FOLDER)


def test_models_that_do_not_fit_are_refused():
    npn.Network(INPUTS[:1], [npn.Unit("u", {}, 0)], "u").save("few.json")
    with refused("it has 1 models, but 2 are given"):
        asked_again(witness("m"), ["few.json", "few.json"], FOLDER)
    with pytest.raises(npn.InvalidInput, match=r"^few\.json no longer fits this witness: "):
        asked_again(witness("m"), ["few.json"], FOLDER)


@pytest.mark.parametrize("stored", [witness("m", order=3), witness("m") | {"question": [1]}])
def test_a_question_or_an_order_of_the_wrong_kind_is_refused(stored):
    with pytest.raises(npn.InvalidInput, match=r"^question: "):
        asked_again(stored, [], FOLDER)
