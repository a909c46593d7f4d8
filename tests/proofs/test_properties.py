"""Properties of a given model, as a user checks them."""

import json
import shutil
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import npn
from npn_proofs.run.audit import Audit
from npn_proofs.smt.solver import SolverSettings
from npn_spec import claim
from tests.support import DATA, EXAMPLES, network, run_audit, write

CURB65 = network(
    ("urea", {"bun": 1}, 21),
    ("low", {"systolic": -1}, -89),
    ("lower", {"diastolic": -1}, -60),
    ("pressure", {"low": 1, "lower": 1}, 1),
    ("fast", {"respiratory_rate": 1}, 30),
    ("old", {"age": 1}, 65),
    ("severe", dict.fromkeys(["confusion", "urea", "pressure", "fast", "old"], 1), 3),
    confusion="boolean",
    **dict.fromkeys(["bun", "respiratory_rate", "systolic", "diastolic", "age"], "integer"),
)
PATIENTS = pd.read_csv(EXAMPLES / "synthetic-patients.csv")


def at_either_end(low, high):
    """On from `high` up, and also from `low` down."""
    ends = ("young", {"age": -1}, -low), ("old", {"age": 1}, high)
    return network(*ends, ("u", {"young": 1, "old": 1}, 1), age="integer")


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CURB65.save("curb65.json")
    shutil.copy(EXAMPLES / "synthetic-patients.csv", "patients.csv")


def verify(*options):
    result = run_audit("verify", *options, "--json", "-")
    return result.exit_code, {each["id"]: each for each in json.loads(result.stdout)["claims"]}


def judged(body, **options):
    checked = claim("my.claim", expect="tested")(body)
    return Audit(**options).check([checked])[0]


def test_each_question_is_one_claim_with_its_own_verdict():
    options = "--rises age --rises systolic --falls Systolic --ignores bun --equals curb65.json"
    code, claims = verify("curb65.json", *options.split(), "--cvc5")
    assert code == 1
    assert {id: each["verdict"] for id, each in claims.items()} == {
        "rises.age": "proved",
        "rises.systolic": "refuted",
        "falls.systolic": "proved",
        "ignores.bun": "refuted",
        "equals.curb65": "proved",
    }


@pytest.mark.parametrize("column", CURB65.names)
def test_a_counterexample_starts_from_a_real_row_and_stays_in_range(column):
    _, claims = verify("curb65.json", "--ignores", column, "--within", "patients.csv")
    (model,) = claims[f"ignores.{column}"]["witness"]["case"]["models"]
    original, changed = (row["cells"] for row in model["rows"])
    assert original in PATIENTS.to_dict("records")
    assert [name for name in original if original[name] != changed[name]] == [column]
    assert PATIENTS[column].min() <= changed[column] <= PATIENTS[column].max()


def test_a_real_value_is_round():
    network(("u", {"dose": -7}, -100), dose="real").save("dose.json")
    write(Path("doses.csv"), "dose\n3.5\n40.25\n")
    _, claims = verify("dose.json", "--rises", "dose", "--within", "doses.csv")
    choices = claims["rises.dose"]["witness"]["case"]["choices"]
    assert choices == {"original": {"dose": "3.5"}, "higher": 15}


def test_a_fault_outside_the_sample_counts_only_without_within():
    at_either_end(10, 65).save("ends.json")
    assert verify("ends.json", "--rises", "age")[0] == 1
    assert verify("ends.json", "--rises", "age", "--within", "patients.csv")[0] == 0
    at_either_end(18, 65).save("ends.json")  # the youngest patient's age
    assert verify("ends.json", "--rises", "age", "--within", "patients.csv")[0] == 1


def test_an_integer_is_never_a_half():
    def between(type):
        units = ("a", {"x": 10}, 642), ("b", {"x": -10}, -648), ("u", {"a": 1, "b": 1}, 2)
        network(*units, x=type).save("net.json")
        return verify("net.json", "--ignores", "x")[0]

    assert (between("integer"), between("real")) == (0, 1)


def test_cut_offs_between_the_same_whole_numbers_are_equal_in_a_large_tree():
    random, types = Random(1), {f"x{k}": "integer" for k in range(30)}
    sources, units = list(types), []
    while len(sources) > 1:
        random.shuffle(sources)
        weights = {source: random.choice([-1, 1]) * random.randint(1, 9) for source in sources[:3]}
        units.append((f"u{len(units)}", weights, random.randint(-3, 3)))
        sources = [*sources[3:], units[-1][0]]
    network(*units, **types).save("whole.json")
    network(*[(name, w, threshold - 0.5) for name, w, threshold in units], **types).save(
        "half.json"
    )
    assert verify("whole.json", "--equals", "half.json", "--timeout", "60")[0] == 0


def test_a_column_with_one_value_is_vacuous():
    PATIENTS.assign(age=40).to_csv("same.csv", index=False)
    code, claims = verify("curb65.json", "--falls", "age", "--within", "same.csv")
    assert (code, claims["falls.age"]["verdict"]) == (1, "vacuous")


def test_replay_says_that_the_model_has_changed_and_whether_that_mends_it():
    at_either_end(10, 65).save("ends.json")
    run_audit("verify", "ends.json", "--rises", "age", "-o", "w.json")

    def replay():
        result = run_audit("replay", "w.json")
        return result.exit_code, "has changed" in result.stdout, "mended" in result.stdout

    assert replay() == (1, False, False)
    at_either_end(10, 70).save("ends.json")
    assert replay() == (1, True, False)
    network(("old", {"age": 1}, 65), age="integer").save("ends.json")
    assert replay() == (0, True, True)
    Path("ends.json").unlink()
    assert replay() == (1, False, False)


def test_a_frozen_witness_of_verify_still_refutes():
    assert run_audit("replay", DATA / "frozen/witness-1.rows.json").exit_code == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("curb65.json --rises aeg", "the nearest is 'age'"),
        ("absent.json --rises age", "absent.json"),
        ("curb65.json --rises age --within absent.csv", "absent.csv"),
        ("curb65.json --rises age --within halves.csv", "is integer, but its value is 53.5"),
        ("box.py:severe --rises age", "black box"),
        ("curb65.json", "ask something"),
    ],
)
def test_bad_input_gets_one_message(options, message):
    write(Path("box.py"), "def severe(age):\n    return age > 64\n")
    at_either_end(10, 65).save("ends.json")
    PATIENTS.assign(age=PATIENTS.age + 0.5).to_csv("halves.csv", index=False)
    result = run_audit("verify", *options.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def young(model, within):
    def body(case):
        severe = case.model(model, within=within)
        patient, age = case.row("patient", of=severe), case.integer("age")
        case.given("younger", age <= patient["age"])
        case.given("mild", ~severe(patient))
        return ~severe(patient.setting("age", age))

    return body


def test_a_claim_is_proved_and_tested_and_its_premises_are_needed():
    judgement = judged(young(CURB65, PATIENTS), settings=SolverSettings(cvc5=True))
    assert [each.verdict for each in judgement.evidence] == ["tested", "proved"]
    assert all(each.witness.refutes() for each in judgement.necessity.values())


def test_a_row_that_leaves_the_bounds_excuses_only_the_part_that_reads_it():
    def body(case):
        old = case.model(at_either_end(0, 65), within={"age": (18, 70)})
        p = case.row("p", of=old)
        return (p["age"] >= 60).implies(old(p.setting("age", p["age"] + 10)) & ~old(p))

    assert judged(body).witness.case.choices["p"]["age"] >= 65


def test_a_premise_that_a_row_is_in_bounds_where_it_never_is_is_vacuous():
    def body(case):
        old = case.model(at_either_end(0, 65), within={"age": (18, 70)})
        ancient = case.row("p", of=old).setting("age", 200)
        case.given("within", old.within(ancient))
        return ~old(ancient)

    assert judged(body).verdict == "vacuous"


@pytest.mark.parametrize(
    ("say", "message"),
    [
        (lambda case, m, p: m(p.setting("age", case.number("x"))), "case.integer"),
        (lambda case, m, p: m(p.setting("confusion", 2)), "is boolean"),
        (lambda case, m, p: p["aeg"] > 0, "the nearest is 'age'"),
        (lambda case, m, p: case.model(at_either_end(0, 1))(p), "the inputs differ"),
        (lambda case, m, p: case.model(CURB65, within={"age": (1.2, 1.8)}), "it is empty"),
        (lambda case, m, p: case.model(lambda age: age > 1), "within must give its rows"),
        (lambda case, m, p: case.network()(case.assignment("q")), "every network"),
    ],
)
def test_a_claim_that_makes_no_sense_is_refused(say, message):
    def body(case):
        model = case.model(CURB65)
        return say(case, model, case.row("p", of=model))

    with pytest.raises(npn.InvalidInput, match=message):
        judged(body)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("box", "verdict"),
    [
        (lambda age, bun: age >= 65 and bun > 20, "tested"),
        (lambda age, bun: 40 <= age <= 60 and bun > 20, "refuted"),
        (lambda rows: rows["age"] >= 65, "tested"),
        (DecisionTreeClassifier().fit(PATIENTS[["age"]], PATIENTS.age < 30), "refuted"),
    ],
)
def test_a_black_box_is_at_best_tested(box, verdict):
    assert judged(young(box, PATIENTS)).verdict == verdict


def test_a_fault_on_one_real_row_of_a_black_box_is_found():
    rare = tuple(PATIENTS.loc[500, ["age", "bun", "systolic"]])

    def body(case):
        box = case.model(lambda age, bun, systolic: (age, bun, systolic) == rare, within=PATIENTS)
        return ~box(case.row("p", of=box))

    assert judged(body).verdict == "refuted"


@pytest.mark.parametrize("most", [9, 9000], ids=["every case", "drawn cases"])
@pytest.mark.parametrize(
    "say",
    [
        lambda box, p, n, most: ~box(p.setting("wide", n)) & ~box(p.setting("narrow", n)),
        lambda box, p, n, most: ~box(p.setting("narrow", n)) & (n <= 3),
    ],
)
def test_an_integer_is_not_kept_to_the_range_of_a_column_that_it_is_put_into(say, most):
    def body(case):
        rows = pd.DataFrame({"narrow": [0, 3], "wide": [0, most]})
        box = case.model(lambda narrow, wide: wide == most, within=rows)
        p = case.row("p", of=box)
        case.given("low", p["wide"] < most)
        return say(box, p, case.integer("n"), most)

    assert judged(body).verdict == "refuted"


def test_a_black_box_gets_the_words_of_its_file_and_every_case_of_a_few():
    write(Path("words.csv"), "smoker,old\nyes,1\nno,0\nyes,0\n")

    def body(case):
        risk = case.model(
            lambda smoker, old: smoker == "yes" or old, within=Path("words.csv").absolute()
        )
        p = case.row("p", of=risk)
        return risk(p) == (p["smoker"] | p["old"])

    (finding,) = judged(body).evidence
    assert (finding.verdict, finding.coverage.count) == ("tested", 4)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_a_verdict_on_a_random_overlapping_network_is_that_of_all_its_rows(seed):
    random, sources, units = Random(seed), ["a", "b", "n", "m"], []
    for number in range(random.randint(1, 4)):
        read = random.sample(sources, random.randint(1, 4))
        weights = {source: Fraction(random.randint(-4, 4), 2) for source in read}
        units.append((f"u{number}", weights, random.randint(-2, 2)))
        sources.append(f"u{number}")
    net = network(*units, a="boolean", b="boolean", n="integer", m="integer")
    net.save("net.json")
    write(Path("ends.csv"), "a,b,n,m\n0,0,-1,0\n1,1,2,3\n")
    rows = list(product((0, 1), (0, 1), range(-1, 3), range(4)))
    label = dict(zip(rows, net.predict(rows).tolist(), strict=True))
    options = [f"--{effect}={x}" for effect in ("rises", "falls", "ignores") for x in net.names]
    _, claims = verify("net.json", *options, "--within", "ends.csv")
    for k, name in enumerate(net.names):
        higher = {row: (*row[:k], row[k] + 1, *row[k + 1 :]) for row in rows}
        steps = {label[up] - label[row] for row, up in higher.items() if up in label}
        for effect, wrong in {"rises": {-1}, "falls": {1}, "ignores": {-1, 1}}.items():
            assert claims[f"{effect}.{name}"]["verdict"] == (
                "refuted" if steps & wrong else "proved"
            )
