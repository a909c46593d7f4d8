"""What is trusted follows from the imports, and the list of exceptions is up to date."""

import grimp
import pytest

from tests.mutants.trust import STARTS, import_graph, is_named, path_of, reasons, walk

pytestmark = pytest.mark.trusted

OFF_THE_PATH = (
    *("decide", "formats.exports", "recovery", "reductions", "training"),
    *("inspection.differences", "inspection.equality", "inspection.reasons"),
)


@pytest.fixture(scope="module")
def graph():
    return import_graph()


@pytest.fixture(scope="module")
def trusted(graph):
    return walk(graph, reasons())[0]


def test_each_exception_is_on_the_path_and_has_a_reason(graph):
    assert walk(graph, reasons())[1] == set(reasons())
    assert all(reasons().values())
    assert set(STARTS) <= graph.modules


def test_what_reads_a_model_or_lists_its_rows_is_trusted(trusted):
    assert trusted >= {
        "npn.data.table_file",
        "npn.formats.circuits.blif",
        "npn.model.network.document",
        "npn.model.rule.document",
        "npn.model.rule.rule",
        "npn.model.conditions",
        "npn.model.smt",
        "npn_proofs.cases.every_row",
    }
    assert all(path_of(module).is_file() for module in trusted)


def test_the_path_keeps_out_of_what_a_verdict_does_not_need(graph, trusted):
    assert {f"npn.{name}" for name in OFF_THE_PATH} <= graph.modules
    assert [m for m in trusted for name in OFF_THE_PATH if is_named(m, f"npn.{name}.*")] == []


@pytest.mark.parametrize("package", ["npn", "npn.cli"])
def test_no_trusted_module_takes_names_from_a_package_that_gathers_them(graph, trusted, package):
    assert graph.find_modules_that_directly_import(package) & trusted == set()


def test_a_new_module_is_trusted_and_a_stale_entry_is_not_used():
    graph = grimp.ImportGraph()
    for module in ("audit", "audit.new", "lib", "lib.unused"):
        graph.add_module(module)
    for edge in ("audit lib.reader", "lib.reader lib.art", "lib.art lib.ink"):
        importer, imported = edge.split()
        graph.add_import(importer=importer, imported=imported)
    trusted, used = walk(graph, ["lib.art", "lib.ink", "lib.unused", "lib.gone.*"], ["audit"])
    assert trusted == {"audit", "audit.new", "lib", "lib.reader"}
    assert used == {"lib.art"}
