# make run [FROM=catalogue.csv] [PORT=8000]   install, import, train and serve
# make test [TESTS=tests/search]              install and run the tests
# make lint                                   check style, types and the layers
# make bench [BENCH=search]                   run the benchmarks, or one of them
#
# VITRINE_ENCODER=none leaves out PyTorch and the encoder. GPU=1 installs PyTorch's default build instead of the CPU's.

PYTHON ?= python3
PORT ?= 8000
export VITRINE_HOME ?= $(CURDIR)/.vitrine
export FROM

BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check --quiet
INSTALL := $(PIP) --constraint constraints.txt --editable
PINS := pyproject.toml constraints.txt
TORCH_CPU := $(shell grep -o '^torch==[0-9.]*' constraints.txt)+cpu
BENCHMARKS := $(basename $(notdir $(shell grep -l '__main__' benchmarks/*.py)))

.PHONY: run test lint bench

run: .venv/installed $(if $(filter none,$(VITRINE_ENCODER)),,.venv/installed-vision)
	@exec $(BIN)/vitrine up --port $(PORT) $${FROM:+"$$FROM"}

test: .venv/installed-vision .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -rs $(TESTS)

lint: .venv/installed-vision .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-vision .venv/installed-dev
	@for name in $(or $(BENCH),$(BENCHMARKS)); do echo "== $$name"; $(BIN)/python -m benchmarks.$$name || exit; done

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Vitrine needs Python 3.11 or newer. Name one with PYTHON=.")'
	$(PYTHON) -m venv .venv

.venv/installed: $(PINS) | $(BIN)/pip
	@echo "Installing Vitrine's libraries into .venv"
	@$(INSTALL) .
	@touch $@

.venv/installed-dev: .venv/installed
	@echo "Installing the development tools"
	@$(INSTALL) '.[dev]'
	@touch $@

# On Linux, PyTorch's default build brings several GB of CUDA.
.venv/installed-vision: .venv/installed
	@echo "Installing PyTorch and transformers"
ifeq ($(shell uname -s)$(GPU),Linux)
	@$(PIP) --no-deps $(TORCH_CPU) 2>/dev/null || $(PIP) --no-deps --index-url https://download.pytorch.org/whl/cpu $(TORCH_CPU)
endif
	@$(INSTALL) '.[vision]'
	@touch $@
