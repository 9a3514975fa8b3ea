# make run [FROM=catalogue.csv] [PORT=8000]   install, import, train and serve
# make test [TESTS=tests/search]              install and run the tests
# make lint                                   check style, types and the layers
# make bench [BENCH='search FOLDER']          time every feature at every size, or run another of benchmarks/
#
# VITRINE_ENCODER=none leaves out PyTorch and the encoder. GPU=1 installs PyTorch's default build instead of the CPU's.

# The pinned libraries are built for Python 3.11 to 3.14. A later Python gets their newest releases instead.
IS_PINNED := -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))'
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$name $(IS_PINNED) 2>/dev/null && echo $$name && exit; done; echo python3)
PORT ?= 8000
BENCH ?= scale
export VITRINE_HOME ?= $(CURDIR)/.vitrine
export FROM

BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check -qq \
	$$($(BIN)/python $(IS_PINNED) && echo --constraint=constraints.txt)
PINS := pyproject.toml constraints.txt
TORCH_CPU := $(shell grep -o '^torch==[0-9.]*' constraints.txt)+cpu

.PHONY: run test lint bench
.NOTPARALLEL:

run: .venv/installed $(if $(filter none,$(VITRINE_ENCODER)),,.venv/installed-vision)
	@exec $(BIN)/vitrine up --port $(PORT) $${FROM:+"$$FROM"}

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder -rsfE $(TESTS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.$(BENCH)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("Vitrine needs Python 3.11 or newer. Name one with PYTHON=." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/installed: $(PINS) | $(BIN)/pip
	@echo "Installing Vitrine's libraries into .venv. This takes a minute or two, once."
	@$(PIP) --editable .
	@touch $@

.venv/installed-vision: $(PINS) .venv/installed-torch
	@echo "Installing transformers"
	@$(PIP) --editable '.[vision]'
	@touch $@

.venv/installed-dev: $(PINS) .venv/installed-torch
	@echo "Installing Vitrine's libraries and the development tools into .venv"
	@$(PIP) --editable '.[vision,dev]'
	@touch .venv/installed .venv/installed-vision $@

# On Linux, PyTorch's default build brings several GB of CUDA. Elsewhere it comes with the vision extra.
.venv/installed-torch: constraints.txt | $(BIN)/pip
ifeq ($(shell uname -s)$(GPU),Linux)
	@echo "Installing PyTorch for the CPU"
	@$(PIP) --no-deps $(TORCH_CPU) 2>/dev/null \
		|| $(PIP) --no-deps --index-url https://download.pytorch.org/whl/cpu $(TORCH_CPU) \
		|| { echo "Add GPU=1 for PyTorch's default build, or VITRINE_ENCODER=none to run without it." >&2; exit 1; }
endif
	@touch $@
