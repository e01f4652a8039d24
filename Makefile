# Every target does its own set-up, inside this folder: uv goes in .tools and the project in .venv.
PYTHON ?= python3
UV := .tools/uv/bin/uv
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q --dist loadfile

# Without bytecode every start-up compiles Dagster and this project again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run install install-dev test test-full servers lint format benchmarks docs

run: install
	@$(BIN)/stockpicker run $(ARGS)

test: install-dev
	$(PYTEST) -n 2 -m "not full" $(ARGS)

# Tests that need a browser, servers, a model or minutes. They often wait, so three share two cores.
test-full: servers
	$(PYTEST) -n 3 --no-loadscope-reorder -m full $(ARGS)

servers: install-dev
	for script in scripts/setup/*.sh; do bash $$script || exit 1; done

lint: install-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: install-dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

benchmarks: install-dev
	$(BIN)/python -m benchmarks $(ARGS)

# The pages that are generated from the column registry and the settings.
docs: install-dev
	$(BIN)/python scripts/write_reference.py

install: $(UV)
	@$(UV) sync --quiet --frozen --compile-bytecode --inexact --no-dev

install-dev: $(UV)
	@$(UV) sync --quiet --frozen --compile-bytecode --all-extras

$(UV):
	@echo "Installing into .tools and .venv. This takes a minute or two, once." >&2
	@$(PYTHON) -m venv .tools/uv
	@.tools/uv/bin/pip install --quiet --disable-pip-version-check uv==0.13.15
