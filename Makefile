PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := .venv/ready
FIRST_RELEASE := 0bef6d9
# The tests start hundreds of processes, each of which would compile pbem afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint bench fuzz windows

demo: $(READY) ## Play a match between two throwaway players, and export its module
	$(BIN)/pbem demo

test: $(READY) .venv/release ## Run the tests; those that lack VASSAL, Dovecot or Chromium skip and say so
	$(BIN)/pytest -n auto --dist worksteal

lint: $(READY) node_modules/.package-lock.json ## Only this needs Node, for the JavaScript
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/windows --package pbem.desktop
	npm run --silent lint

bench: $(READY) ## Measure speed, memory and emails; ONLY=speed picks one benchmark
	$(BIN)/python -m benchmarks $(ONLY)

fuzz: $(READY) ## Fuzz each parser for SECONDS
	$(BIN)/pip install --quiet atheris
	$(BIN)/python -m tests.fuzz.run $(or $(SECONDS),60) $(ONLY)

windows: $(READY) ## Build dist/pbem-windows.zip, with Python inside; needs micromamba
	$(BIN)/pip install --quiet distlib uv
	$(BIN)/python -m tools.windows_folder

# The tests play against it. In a copy with no history it cannot be had, and those tests skip.
.venv/release: | $(READY)
	-git archive --prefix=release-source/ $(FIRST_RELEASE) | tar -x -C .venv
	-$(BIN)/pip install --quiet --no-deps --target $@ .venv/release-source

node_modules/.package-lock.json: package-lock.json
	npm ci --silent --ignore-scripts

$(READY): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
