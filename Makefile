PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
KERNELS := $(shell find engine -name '*_kernel.py')
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
PYTEST := $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal

# Only the modules that are used get compiled, on first use: that is faster than all at install, or each time.
unexport PYTHONDONTWRITEBYTECODE
INSTALL := $(PIP) install --no-compile

.PHONY: demo serve test test-slow test-windows lint bench wheel clean

demo: $(VENV)/built
	$(BIN)/gridproof prove examples/expert.mine
	$(BIN)/gridproof capture examples/regions.txt

serve: $(VENV)/built
	$(BIN)/gridproof serve

test: $(VENV)/with-test
	$(PYTEST) -m "not slow"

test-slow: $(VENV)/with-test
	$(PYTEST) -m slow

# The slow tests here are those of batches that are killed or interrupted, and of the server.
test-windows:
	.ci/wine -m pytest --numprocesses 2 --dist worksteal -m "not slow"
	.ci/wine -m pytest -m slow tests/batch/test_files.py tests/cli/test_long_runs.py tests/web/test_server.py

lint: $(VENV)/with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

bench: $(VENV)/with-peers
	$(BIN)/gridproof-bench limit
	$(BIN)/gridproof-bench peers

wheel:
	PYTHON=$(PYTHON) .ci/wheel

clean:
	rm -rf $(VENV) build dist *.egg-info
	find engine -name '*.so' -delete -or -name '*.pyd' -delete

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

# A compiled kernel hides edits to its source, so a changed one is removed and built again.
$(VENV)/built: pyproject.toml setup.py $(KERNELS) | $(BIN)/python
	@echo "Installing gridproof into $(VENV) and compiling its kernels..."
	@find engine -name '*.so' -delete
	@$(INSTALL) --editable .
	@touch $@

# Installs the requirements of one extra, without compiling the kernels a second time.
$(VENV)/with-%: pyproject.toml | $(VENV)/built
	@$(BIN)/python -c 'import tomllib; \
		extras = tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]; \
		print(*extras["$*"], sep="\n")' > $@.txt
	@$(INSTALL) --requirement $@.txt
	@touch $@
