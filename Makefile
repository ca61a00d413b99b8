# Everything is installed from the lock file into .venv, by a uv of its own in .tools.
PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin

.PHONY: demo test quick lint lint-js bench faults docs catalogue bundle install

demo: install
	@$(BIN)/croupier demo

# Tests start Python some hundreds of times, and with no bytecode each start compiles every module again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --dist worksteal

# There are more workers than cores, since many tests wait for a device's time-out or for a program that they started.
WORKERS ?= $(shell expr 2 \* $$(getconf _NPROCESSORS_ONLN) + 1)
test: install
	$(PYTEST) -n $(WORKERS) --maxprocesses 8

# The folders whose tests need no daemon, broker or browser.
quick: install
	$(PYTEST) -n auto --maxprocesses 4 $(addprefix tests/,config drivers games messages table)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# The only target that needs Node.
lint-js:
	npm ci --ignore-scripts --no-audit --no-fund
	npm run --silent lint

# About an hour and a half, most of it the soak. `make bench ROUNDS=5000` shortens that.
ROUNDS ?= 100000
bench: install
	$(BIN)/python -m tools.bench.latency
	$(BIN)/python -m tools.bench.inventory
	$(BIN)/python -m tools.bench.play
	$(BIN)/python -m tools.bench.weighing
	$(BIN)/python -m tools.bench.shuffle
	$(BIN)/python -m tools.bench.page
	$(BIN)/python -m tools.bench.pit
	$(BIN)/python -m tools.bench.soak --rounds $(ROUNDS)
	$(BIN)/python -m tools.bench.day

faults: install
	$(BIN)/python -m tools.faults --rounds $(ROUNDS)
	$(BIN)/python -m tools.slips --rounds $(ROUNDS)
	$(BIN)/python -m tools.sight --rounds $(ROUNDS)
	$(BIN)/python -m tools.kills

# The generated parts of docs/, which the tests compare with the code.
docs: install
	$(BIN)/python -m tools.reference

# Adds the source's new texts to the French catalogue, and drops those that have gone.
catalogue: install
	$(BIN)/python -m tools.catalogue

# For a computer with no network: see docs/install.md. By default it is one like this.
ARCH ?= $(shell uname -m)
FOR_PYTHON ?= $(shell $(PYTHON) -c 'import sys; print(*sys.version_info[:2], sep=".")')
bundle: | $(UV)
	@systemd/bundle.sh '$(ARCH)' '$(FOR_PYTHON)'

install: .venv/.installed

.venv/.installed: pyproject.toml uv.lock | $(UV)
	$(UV) sync --quiet --frozen --python .tools/bin/python
	@touch $@

$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' \
		|| { echo 'Croupier needs Python 3.11 or later. Name one, as in: make demo PYTHON=python3.12'; exit 1; }
	@$(PYTHON) -m venv .tools \
		|| { echo 'This Python cannot make an environment. On Debian or Ubuntu: sudo apt install python3-venv'; exit 1; }
	.tools/bin/python -m pip install --quiet --disable-pip-version-check 'uv>=0.13,<0.14'
