PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
KERNELS := $(shell find icmstat -name '*.pyx' -o -name '*.pxd' -o -name '*.h')

.PHONY: build demo test lint figures benchmark clean

build: build/compiled

demo: build
	$(BIN)/python scripts/demo.py

test: build $(VENV)/has-test
	$(BIN)/python -m pytest -q

lint: build $(VENV)/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(abspath $(BIN)):$$PATH" cython-lint $(filter-out %.h,$(KERNELS))
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml \
		$(subst /,.,$(basename $(filter %.pyx,$(KERNELS))))

# DATA is the folder of real results. Without it, the figures that need them are left as they are.
figures: build
	@set -e; for script in scripts/figure_*.py; do \
		if grep -q real_data $$script; then data="$(DATA)"; else data=""; fi; \
		echo "== $$script"; $(BIN)/python $$script $${data:+"$$data"} || test $$? = 3; \
	done

benchmark: build $(VENV)/has-benchmark
	$(BIN)/python scripts/benchmark.py $(ARGS)

clean:
	rm -rf build dist output
	find icmstat -name '*.so' -delete

$(VENV)/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("icmstat needs Python 3.11 or later: try make PYTHON=python3.12")'
	@echo "Setting up $(VENV) and compiling. The first time takes a few minutes."
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --upgrade pip 'setuptools>=77' 'Cython>=3.1'
	$(BIN)/python setup.py --quiet build_ext --inplace
	PYTHONWARNINGS=ignore $(INSTALL) --no-build-isolation --editable .
	@touch $@

# The packages of one extra, without compiling the project again.
$(VENV)/has-%: $(VENV)/installed
	$(BIN)/python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]["$*"], sep="\n")' > $@.txt
	$(INSTALL) --requirement $@.txt
	@touch $@

# An editable install does not notice an edited kernel, so make has to.
build/compiled: $(VENV)/installed setup.py $(KERNELS)
	$(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@
