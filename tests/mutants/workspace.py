"""A copy of the project in the form that mutmut needs.

mutmut wants each package at the top level, and skips any function that has a decorator. So the
copy is flat, and writes `f = property(f)` where the source has `@property`.
"""

import json
import shutil
from pathlib import Path

import libcst

from tests.mutants.parts import ROOT, files_of

PACKAGES = ["npn", "spec/npn_spec", "proofs/npn_proofs"]
UNDERSTOOD_BY_MUTMUT = {"classmethod", "staticmethod", "overload", "abstractmethod"}


class _WithoutDecorators(libcst.CSTTransformer):
    def leave_FunctionDef(self, original, function):
        decorators = [libcst.Module([]).code_for_node(d.decorator) for d in function.decorators]
        if not decorators or UNDERSTOOD_BY_MUTMUT.intersection(decorators):
            return function
        name = function.name.value
        wrappings = [libcst.parse_statement(f"{name} = {d}({name})") for d in reversed(decorators)]
        return libcst.FlattenSentinel([function.with_changes(decorators=[]), *wrappings])


def _flat(path):
    return Path(*path.parts[1:]) if path.parts[0] in ("spec", "proofs") else path


def _configuration(part):
    settings = {
        "source_paths": [Path(package).name for package in PACKAGES],
        "only_mutate": [str(_flat(path)) for path in files_of(part)],
        "also_copy": ["docs"],
        "pytest_add_cli_args_test_selection": [f"tests/trusted/{part}"],
        "pytest_add_cli_args": ["--hypothesis-profile=mutants", "--tb=line"],
        # A plain fork would inherit what the unmutated code has left in caches.
        "process_isolation": "forkserver",
        # Each string is still changed once, by adding text to its ends.
        "disable_mutation_types": ["string.lower", "string.upper"],
        "use_git_change_detection": False,
    }
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    return "\n".join(["[tool.mutmut]", *lines, ""])


def _write_if_changed(path, content):
    """mutmut keeps its results for what has not changed, and goes by the time of a file."""
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def prepare(part):
    """Bring the copy for this part up to date, and return its folder."""
    folder = ROOT / ".mutants" / part
    mutated = set(files_of(part))
    for package in PACKAGES:
        for source in (ROOT / package).rglob("*"):
            path = source.relative_to(ROOT)
            if source.is_file() and "__pycache__" not in path.parts:
                content = source.read_bytes()
                if path in mutated:
                    content = libcst.parse_module(content).visit(_WithoutDecorators()).bytes
                _write_if_changed(folder / _flat(path), content)
    for name in ("tests", "docs"):
        for old_copy in (folder / name, folder / "mutants" / name):
            shutil.rmtree(old_copy, ignore_errors=True)
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    _write_if_changed(folder / "pyproject.toml", _configuration(part).encode())
    return folder
