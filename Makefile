PYTHON ?= python3
BIN := .venv/bin
# Hypothesis reads the whole source for its constants. This keeps them from one run to the next.
export HYPOTHESIS_STORAGE_DIRECTORY := $(CURDIR)/.hypothesis

.PHONY: lemmas audit test test-all quick mutants lint package lowest benchmark reference

lemmas: .venv/.installed
	$(BIN)/npn-audit check --summaries hgm.lemma-4 hgm.lemma-5 hgm.lemma-7 hgm.lemma-10
	@printf '\nLearning a network by queries to a black box, with PuLP/CBC fitting its units:\n\n'
	$(BIN)/npn learn docs/examples/synthetic-patients.csv --oracle docs/examples/curb65.py:severe

audit: .venv/.installed
	$(BIN)/npn-audit check

test: .venv/.installed-test
	$(BIN)/pytest -n auto --dist worksteal -m "not slow"

test-all: .venv/.installed-test
	$(BIN)/pytest -n auto --dist worksteal

quick: lint .venv/.installed-test
	$(BIN)/pytest -n auto --dist worksteal -m trusted
	$(BIN)/pytest tests/test_surface.py tests/test_formats.py

mutants: .venv/.installed-mutants
	$(BIN)/python -m tests.mutants $(if $(SINCE),--since $(SINCE)) $(if $(TESTS),--tests "$(TESTS)") $(FILES)

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

package:
	PYTHON=$(PYTHON) .ci/package

lowest:
	PYTHON=$(PYTHON) .ci/lowest

benchmark: .venv/.installed-benchmark
	$(BIN)/python -m tests.benchmarks

reference: .venv/.installed-test
	$(BIN)/python -m tests.reference

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	@touch $@
