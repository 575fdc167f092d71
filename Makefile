PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable
# The first Python that the pinned versions have no wheels for. From it on, pip chooses by itself.
UNPINNED_FROM := 3.15

.PHONY: run test test-all lint constraints

run: .venv/.installed
	exec $(BIN)/cognateweb serve --port $(PORT)

test: .venv/.installed-test
	$(BIN)/python -m pytest $(ARGS)

# With the long sweeps.
test-all: .venv/.installed-test
	$(BIN)/python -m pytest -m "" $(ARGS)

lint: .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Pins the newest versions that run on Python 3.11, and so needs that Python.
constraints:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info[:2] != (3, 11) and "Set PYTHON to a Python 3.11.")'
	$(PYTHON) -m venv --clear .cache/constraints
	.cache/constraints/bin/pip install --quiet --disable-pip-version-check ".[test,lint]"
	.cache/constraints/bin/pip list --disable-pip-version-check --format freeze \
		--exclude cognateweb --exclude pip --exclude setuptools > .cache/constraints/pins
	(echo '# Made by `make constraints`.'; sed 's/$$/; python_version < "$(UNPINNED_FROM)"/' .cache/constraints/pins) > constraints.txt
	rm -r .cache/constraints

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "cognateweb needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, which takes a minute or two."
	$(INSTALL) .
	touch $@

.venv/.installed-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) ".[$*]"
	touch $@ .venv/.installed
