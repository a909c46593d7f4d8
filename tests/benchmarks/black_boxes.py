"""`recover` on scores; `verify` and `compare` on planted faults, beside Hypothesis and CrossHair.

The rules and scores are read from a folder `shared/rules` beside the checkout.
"""

import json
import math
import re
import runpy
import subprocess
import sys
from ast import literal_eval
from functools import partial, wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.benchmarks import rival_testers
from tests.benchmarks.measure import header, row
from tests.benchmarks.recovery import (
    NEW_ROWS,
    RULES,
    SAMPLE_ROWS,
    children_seconds,
    recovered_by_command,
)
from tests.benchmarks.rule_faults import FAULTS
from tests.support import BIN


def needs_the_rules(benchmark):
    @wraps(benchmark)
    def run():
        if RULES.is_dir():
            benchmark()
        else:
            print("Not run: there is no folder shared/rules beside the checkout.")

    return run


def read(file):
    return runpy.run_path(str(RULES / file))


def file_of(name):
    return "scores.py" if name in read("scores.py")["NAMES"] else "rules.py"


def drawn(name, count, seed):
    samples = read("samples.py")
    columns = (read("scores.py") if file_of(name) == "scores.py" else samples)["columns"]
    return samples["records"](columns(name, samples["Draw"](count, seed)))


@needs_the_rules
def scores():
    """The targets are `recovered`, 30,000 queries, 20 s and 20 rows wrong."""
    header("Score", "Verdict", "Size", "Queries", "CPU s", "Wrong")
    source = read("scores.py")
    for name in source["NAMES"]:
        sample, new = drawn(name, SAMPLE_ROWS, 0), drawn(name, NEW_ROWS, 1)
        result, rule, seconds = recovered_by_command(name, sample, "scores.py")
        wrong = sum(
            not math.isclose(answer, source[name](**record), abs_tol=1e-9)
            for record, answer in zip(new, rule.predict(new), strict=True)
        )
        row(f"`{name}`", result["verdict"], rule.size, result["queries"], seconds, wrong)


class Search(NamedTuple):
    caught: bool
    seconds: float

    def __str__(self):
        return f"{self.seconds:.2f}" if self.caught else f"missed, {self.seconds:.1f}"


class Trial:
    """A folder with `old.py`, `new.py` that has the fault, and a sample that does not show it."""

    def __init__(self, fault, folder):
        self.fault, self.folder = fault, Path(folder)
        source = (RULES / file_of(fault.function)).read_text()
        old, new = self.saved("old.py", source), self.saved("new.py", fault.planted_in(source))
        self.breaks = partial(rival_testers.breaks, order=fault.order, old=old, new=new)
        rows = drawn(fault.function, SAMPLE_ROWS, 0)
        self.sample = [each for each in rows if not self.breaks("equals", case=each)]
        assert all(old(**each) == new(**each) for each in self.sample)
        with (self.folder / "sample.csv").open("w") as file:
            read("samples.py")["write"](self.sample, file)

    def saved(self, file, source):
        (self.folder / file).write_text(source)
        return runpy.run_path(str(self.folder / file))[self.fault.function]

    def run(self, *command):
        start = children_seconds()
        ran = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        return ran, children_seconds() - start

    def checked(self, question, cases, seconds):
        """Every tool's counterexample must lie within the ranges, and refute the function."""
        values = rival_testers.values_of(self.sample, question)
        for case in cases:
            cells = {x: None if y is None else type(values[x][0])(y) for x, y in case.items()}
            assert self.breaks(question, case=cells), case
            assert all(y is None or values[x][0] <= y <= values[x][-1] for x, y in cells.items())
        return Search(bool(cases), seconds)

    def verified(self, file):
        """The claim in the report of `verify`, and the seconds."""
        name, question, order = self.fault.function, self.fault.question, self.fault.order
        options = f"--{question}".split() + ([f"old.py:{name}"] if question == "equals" else [])
        options += ["--order", ",".join(order)] if order else []
        command = BIN / "npn-audit", "verify", f"{file}:{name}", "--within", "sample.csv"
        ran, seconds = self.run(*command, *options, "--json", "-")
        assert ran.returncode in (0, 1), ran.stdout + ran.stderr
        (claim,) = json.loads(ran.stdout)["claims"]
        return claim, seconds

    def by_verify(self):
        claim, seconds = self.verified("new.py")
        cases = []
        if claim["verdict"] == "refuted":
            first, *changed = claim["witness"]["case"]["models"][0]["rows"]
            kind, _, column = self.fault.question.partition(" ")
            raised = {"raised": changed[0]["cells"][column]} if kind in ("rises", "falls") else {}
            cases = [first["cells"] | raised]
        return self.checked(self.fault.question, cases, seconds)

    def by_compare(self):
        old, new = (f"{file}:{self.fault.function}" for file in ("old.py", "new.py"))
        ran, seconds = self.run(
            BIN / "npn", "compare", old, "sample.csv", "--oracle", new, "--json"
        )
        if ran.returncode == 2:
            return self.checked("equals", [row_in(ran.stderr)], seconds)
        assert ran.returncode in (0, 1), ran.stderr
        rows = [each["row"] for each in json.loads(ran.stdout)["disagreements"]]
        return self.checked("equals", rows, seconds)

    def by_rivals(self, verify, compare):
        """Hypothesis's and then CrossHair's, each at the task of `verify` and of `compare`."""
        searches = [(self.fault.question, verify.seconds), ("equals", compare.seconds)]
        job = {**self.fault._asdict(), "sample": self.sample, "searches": searches}
        (self.folder / "job.json").write_text(json.dumps(job))
        ran, _ = self.run(sys.executable, "-P", rival_testers.__file__)
        assert ran.returncode == 0, ran.stderr
        return [
            [self.checked(asked[0], *found) for asked, found in zip(searches, own, strict=True)]
            for own in json.loads(ran.stdout)
        ]


def row_in(message):
    """The row that `compare` names, when it stops because the function raises."""
    named = re.search("asked about the row (.*)", message)
    assert named, message
    return {name: literal_eval(cell) for name, cell in re.findall(r"(\w+)=([^,]+)", named[1])}


@needs_the_rules
def planted_in_rules():
    """The target is nine faults in ten, and more than either rival."""
    rivals = "Hypothesis", "CrossHair"
    header("Fault", "Rows", "Question", "`verify`", *rivals, "`compare`", *rivals)
    results, originals = [], []
    for kind, faults in FAULTS.items():
        row(f"**{kind}**", *[""] * 8)
        for fault in faults:
            with TemporaryDirectory() as folder:
                trial = Trial(fault, folder)
                ours = trial.by_verify(), trial.by_compare()
                tasks = zip(ours, *trial.by_rivals(*ours), strict=True)
                originals.append(trial.verified("old.py")[0]["verdict"])
            results.append([search for task in tasks for search in task])
            row(f"`{fault.function}`", len(trial.sample), f"`--{fault.question}`", *results[-1])
    tools = list(zip(*results, strict=True))
    row(f"Caught, of {len(results)}", "", "", *(sum(x.caught for x in own) for own in tools))
    row("CPU s in all", "", "", *(sum(x.seconds for x in own) for own in tools))
    print(f"\nWithout the fault, {originals.count('tested')} of {len(originals)} are `tested`.")


BENCHMARKS = {"scores": scores, "planted-in-rules": planted_in_rules}
