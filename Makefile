PYTHON ?= python3
BIN := .venv/bin

.PHONY: audit test quick lint package benchmark

audit: .venv/.installed
	$(BIN)/npn-audit check

test: .venv/.installed-test
	$(BIN)/pytest -n auto

QUICK_TESTS := tests/test_surface.py tests/test_formats.py \
	tests/spec/test_meaning.py tests/spec/test_recording.py \
	tests/proofs/test_kernel.py tests/proofs/test_soundness.py tests/proofs/test_verdicts.py \
	tests/npn/test_network.py tests/npn/test_perceptron.py tests/npn/test_tables.py \
	tests/npn/test_cli.py

quick: lint .venv/.installed-test
	$(BIN)/pytest -n auto $(QUICK_TESTS)

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

package:
	PYTHON=$(PYTHON) .ci/package

benchmark: .venv/.installed-test
	$(BIN)/python -m tests.benchmarks

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	@touch $@
