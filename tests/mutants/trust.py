"""The trusted modules: all that a verdict's path imports, unless `untrusted.toml` says why not."""

import tomllib
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[2]
FOLDERS = {"npn": ROOT, "npn_spec": ROOT / "spec", "npn_proofs": ROOT / "proofs"}

# The path starts at all of the audit, and at the last check of what a learner returns.
STARTS = ("npn_proofs", "npn_spec", "npn.learner.recheck", "npn.learner.evidence")


def import_graph():
    return grimp.build_graph(*FOLDERS, exclude_type_checking_imports=True, cache_dir=None)


def reasons():
    """By the name of a module, or `package.*` for a package with all that is in it."""
    text = Path(__file__).with_name("untrusted.toml").read_text(encoding="utf-8")
    groups = tomllib.loads(text)["untrusted"]
    return {name: group["reason"] for group in groups for name in group["modules"]}


def is_named(module, entry):
    return module == entry or (entry.endswith(".*") and f"{module}.".startswith(entry[:-1]))


def walk(graph, entries, starts=STARTS):
    """The trusted modules, and the entries at which the path stops.

    What only an untrusted module imports can do no more harm than that module, and is left out.
    """
    waiting = [each for each in graph.modules if any(is_named(each, f"{s}.*") for s in starts)]
    trusted, used = set(), set()
    while waiting:
        module = waiting.pop()
        stops = {entry for entry in entries if is_named(module, entry)}
        used |= stops
        if not stops and module not in trusted:
            trusted.add(module)
            waiting += graph.find_modules_directly_imported_by(module)
            if "." in module:
                waiting.append(module.rpartition(".")[0])  # Python runs its package first
    return trusted, used


def trusted_modules():
    return sorted(walk(import_graph(), reasons())[0])


def path_of(module):
    path = FOLDERS[module.partition(".")[0]].joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


if __name__ == "__main__":
    print(*(path_of(each).relative_to(ROOT) for each in trusted_modules()), sep="\n")
