"""The list of trusted files in docs/trust.md is true, and complete."""

from tests.mutants.parts import PREFIXES, ROOT, part_of, trusted_files

LISTED = {ROOT / path for path in trusted_files()}


def test_each_listed_file_exists_and_has_a_part():
    assert [path for path in LISTED if not path.is_file()] == []
    assert {part_of(path) for path in trusted_files()} == set(PREFIXES)


def test_each_file_that_a_verdict_passes_through_is_listed_or_said_not_to_be_trusted():
    page = (ROOT / "docs/trust.md").read_text(encoding="utf-8")
    untrusted = page.partition("## What is not trusted")[2].partition("\n## ")[0]
    folders = ["spec/npn_spec/language"]
    names = ("smt", "engines", "cases", "guard", "run", "cli")
    folders += [f"proofs/npn_proofs/{name}" for name in names]
    files = {path for folder in folders for path in (ROOT / folder).rglob("[!_]*.py")}
    files.add(ROOT / "proofs/npn_proofs/cli/__init__.py")  # the only one that holds code
    assert "`theorem_1/proof/`" in untrusted
    files -= set((ROOT / "proofs/npn_proofs/engines/induction/theorem_1/proof").rglob("*.py"))
    assert [path for path in files - LISTED if f"`{path.name}`" not in untrusted] == []
