PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint lock java

install: .venv/installed java ## Build .venv, with the hemicycle command and its jars
	$(BIN)/hemicycle setup >/dev/null

demo: install ## Simulate a parliament and run everything on it
	$(BIN)/hemicycle demo

test: install
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lock: $(BIN)/uv ## Pin every dependency, after a change to pyproject.toml
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o requirements.lock

java:
	@sh scripts/ensure-java.sh

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.lock -e .
	touch $@
