import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import z3

from npn_proofs.witnesses.witness import STORED
from tests.support import BIN, run_audit, write

SMALL = ["--leaves", 3, "--jobs", 1]


@pytest.mark.slow
def test_the_report_has_the_documented_shape_and_depends_only_on_the_seed(tmp_path):
    def report(jobs):
        command = [BIN / "npn-audit", "check", "hgm.lemma-7", "hgm.lemma-9", "--leaves", "4"]
        env = os.environ | {"PYTHONHASHSEED": jobs, "CI": "true" * (jobs == "1")}
        return subprocess.check_output([*command, "--jobs", jobs, "--json", "-"], env=env)

    first = report("1")
    assert first == report("2")
    lemma_7, lemma_9 = json.loads(first)["claims"]
    assert (lemma_7["verdict"], lemma_9["verdict"]) == ("proved", "refuted")
    assert {each["engine"] for each in lemma_7["evidence"]} == {"sampled", "bounded", "induction"}
    assert lemma_7["necessity"]["influence"]["needed"] is True
    witness = write(tmp_path / "witness.json", json.dumps(lemma_9["witness"]))
    assert run_audit("replay", witness).exit_code == 1


def test_a_hunt_finds_the_smallest_counterexample_and_it_replays(tmp_path):
    found = run_audit("hunt", "hgm.lemma-7", "--drop", "influence", *SMALL, "-o", tmp_path / "w")
    assert found.exit_code == 1
    document = json.loads((tmp_path / "w").read_text())
    (unit,) = document["case"]["network"]["units"]
    assert (sorted(unit["weights"].values()), unit["threshold"]) == ([1, 2], 2)
    assert run_audit("replay", tmp_path / "w").exit_code == 1
    document["dropped"] = []
    replayed = run_audit("replay", write(tmp_path / "w", json.dumps(document)))
    assert replayed.exit_code == 0
    assert "does not meet the premise influence" in replayed.stdout


@pytest.mark.slow
def test_a_hunt_for_a_true_claim_says_how_far_it_looked():
    result = run_audit("hunt", "hgm.lemma-10", "--drop", "most-influential", *SMALL)
    assert result.exit_code == 0
    assert result.stdout.splitlines() == [
        "No counterexample: up to 3 boolean or 3 real leaves.",
        "Left out: more leaves; and past 4 units, trees in which some unit reads just one bit.",
    ]


def test_replay_needs_no_z3():
    program = "import sys; sys.modules['z3'] = None; from npn_proofs.cli import main; main()"
    command = [sys.executable, "-c", program, "replay", STORED / "hgm.lemma-9.json"]
    assert subprocess.run(command, capture_output=True, text=True).stdout.startswith("Refutes")


def test_obligations_are_written_as_smt_lib(tmp_path):
    assert run_audit("check", "hgm.lemma-4", *SMALL, "--smt-dir", tmp_path).exit_code == 0
    files = list(tmp_path.glob("hgm.lemma-4.induction.*.smt2"))
    assert len(files) > 5
    for file in files:
        solver = z3.Solver()
        solver.from_file(str(file))
        assert solver.check() == z3.unsat
    listed = json.loads((tmp_path / "manifest.json").read_text())["obligations"]
    assert {each["file"] for each in listed} == {file.name for file in tmp_path.glob("*.smt2")}
    by_file = {each["file"]: each for each in listed}
    (goal,) = (each for each in listed if each["shows"] == "the conclusion")
    facts = {by_file[file]["shows"] for file in goal["rests_on"]}
    assert "the fact 'context', for a unit node" in facts


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["check", "hgm.lemma7"], "the nearest are hgm.lemma-7"),
        (["hunt", "hgm.lemma-7", "--drop", "influense"], "the nearest are influence"),
        (["hunt", "hgm.lemma-1"], "is cited"),
        (["check", "--leaves", "40"], "1<=x<=12"),
        (["check", "--timeout", "nan"], "not a positive number"),
        (["replay", "absent.json"], "No such file"),
    ],
)
def test_bad_usage_gets_exit_code_2(args, message):
    result = run_audit(*args)
    assert result.exit_code == 2
    assert message in result.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda w: w.update(version=2), "npn-witness version 2 is unknown"),
        (lambda w: w["case"]["choices"].update(i="x9"), "'x9' is none of"),
        (lambda w: w["case"]["choices"]["p"].update(x0=2), "outside its domain"),
    ],
)
def test_a_doctored_witness_is_refused(tmp_path, change, message):
    document = json.loads((STORED / "hgm.lemma-7.without-influence.json").read_text())
    change(document)
    result = run_audit("replay", write(tmp_path / "w.json", json.dumps(document)))
    assert result.exit_code == 2
    assert message in result.stderr


def test_list_names_every_premise():
    (claim,) = json.loads(run_audit("list", "hgm.lemma-7", "--json").stdout)["claims"]
    assert claim["premises"] == ["monotone", "siblings", "influence", "depends-on-j"]


def start_a_long_run(tmp_path, command, *options):
    """The process, once its workers are busy, and those workers."""
    command = [BIN / "npn-audit", command, "hgm.lemma-9.repaired", "--leaves", "11", *options]
    env = os.environ | {"TMPDIR": str(tmp_path)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = psutil.Popen(command, **pipes, text=True, env=env)
    while not any(sum(child.cpu_times()[:2]) > 2 for child in process.children()):
        assert process.poll() is None
        time.sleep(0.1)
    return process, process.children(recursive=True)


def assert_all_end(workers):
    _, left = psutil.wait_procs(workers, timeout=3)
    assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.slow
@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_all_workers(tmp_path, sent):
    process, workers = start_a_long_run(tmp_path, "hunt")
    process.send_signal(sent)
    assert process.communicate(timeout=60)[1].splitlines()[-1] == "Interrupted."
    assert process.returncode == 130
    assert_all_end(workers)


def test_no_worker_outlives_a_check_that_is_killed(tmp_path, monkeypatch):
    monkeypatch.delenv("HYPOTHESIS_STORAGE_DIRECTORY")  # which would hide a stray cache
    process, workers = start_a_long_run(tmp_path, "check")
    process.kill()
    process.communicate(timeout=60)  # this waits for all that hold its pipes
    assert_all_end(workers)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "finished"),
    [("hunt", r"so far: up to \d boolean"), ("check", r"Held so far: z3: .* shapes up to \d")],
)
def test_a_timeout_is_undecided_and_says_how_far_it_got(tmp_path, command, finished):
    process, workers = start_a_long_run(tmp_path, command, "--timeout", "9")
    printed = "".join(process.communicate(timeout=120))
    assert process.returncode == 3
    assert re.search(r"Checking: \d+ of \d+ jobs after \d+ s", printed)
    assert re.search(finished, printed)
    for saved in re.findall("Query saved: (.*)", printed):
        assert "(check-sat)" in Path(saved).read_text()
    assert_all_end(workers)


def test_list_and_check_print_the_recorded_statement():
    line = "    given [influence] weight(i) >= weight(j)\n"
    assert line in run_audit("list", "hgm.lemma-7").stdout
    assert line in run_audit("check", "hgm.lemma-7", *SMALL, "--statements").stdout


@pytest.mark.parametrize(
    ("id", "words"),
    [
        ("hgm.theorem-1", "the algorithm as printed"),
        ("lv.theorem-9.3", "this proof"),
        ("lv.theorem-9.7", "this proof"),
    ],
)
def test_a_refuted_proof_does_not_read_as_a_refuted_theorem(id, words):
    for command in (["check", id, "--jobs", 1], ["list", id], ["replay", STORED / f"{id}.json"]):
        assert f"{words}, not the theorem" in run_audit(*command).stdout
