PYTHON ?= python3
BIN := .venv/bin
export OPENBLAS_NUM_THREADS := 1
# Containers often set this, and each of some 200 kernels would then compile the library anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: book test lint lab pdf bench clean

book: .venv/requirements.installed
	$(BIN)/jupyter-book build . --warningiserror --nitpick --keep-going

# Three workers keep two cores busy, since one is often waiting for a kernel or a browser.
test: lint book
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder --nbval bayeslib bayesbook tests chapters

lint: .venv/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/codespell

lab: .venv/requirements.installed
	$(BIN)/jupyter lab chapters

pdf: .venv/requirements-dev.installed book
	$(BIN)/python -m bayesbook pdf

bench: .venv/requirements-dev.installed
	$(BIN)/python -m benchmarks
	$(BIN)/python -m benchmarks.accuracy
	$(BIN)/python -m benchmarks.inference
	$(BIN)/python -m benchmarks.book

clean:
	rm -rf _build

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/%.installed: %.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r $<
	touch $@

.venv/requirements-dev.installed: .venv/requirements.installed
