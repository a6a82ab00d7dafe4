# make demo     install what is missing, build build/querygate, answer a few questions
# make quick    the golden and SQLite tests that need no server, browser or Node.js; a little over a minute once built
# make test     the tests, on every engine that this machine can run; LANE=postgres runs one (see tests/support/lanes.py)
# make lint     formatting and static checks
# make dist     a release's files, in dist/; `make test-dist` also installs each in a bare root
# make full     the slow tests, a release's files, the suite under sanitizers, and a short run of the fuzzers
# make fuzz     each parser under libFuzzer, for FUZZ_SECONDS
# make mutants  take away one guard at a time, and expect its tests to fail
# make soak     generated plans against the independent interpreter, for SOAK_SECONDS in all; SOAK_PLANS caps those on each engine
# make bench    speed and memory beside the bare drivers and two other MCP servers; see docs/benchmarks.md

QUERYGATE_TOOLS ?= /var/tmp/querygate-tools-$(shell id -u)
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
OPTIMIZE ?= -O3
CMAKE_FLAGS ?=
# Test processes. There is one lane for each of the four servers, and much of a lane's time is waiting.
WORKERS ?= 4
LANE ?=
PYTEST_FLAGS ?=
BENCH_FLAGS ?=
FUZZ_SECONDS ?= 600
SOAK_SECONDS ?= 600
SOAK_PLANS ?=

export QUERYGATE_TOOLS
# Otherwise every worker compiles every test file on every run.
unexport PYTHONDONTWRITEBYTECODE
WITH_TOOLS = PATH="$(CURDIR)/.venv/bin:$(QUERYGATE_TOOLS)/node/bin:$$PATH"
CONFIGURE = $(WITH_TOOLS) cmake -S . -G Ninja --log-level=NOTICE -DCMAKE_UNITY_BUILD=ON $(CMAKE_FLAGS)
RELEASE = -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="$(OPTIMIZE) -DNDEBUG"
EVERYTHING = -DQUERYGATE_TESTS=ON -DQUERYGATE_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/.venv/bin/python"
BUILD_EVERYTHING = $(CONFIGURE) -B build $(RELEASE) $(EVERYTHING) && cmake --build build -j $(JOBS)
SANITIZED = -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG="-O1 -g1" -DQUERYGATE_TESTS=ON
PYTEST = $(WITH_TOOLS) .venv/bin/pytest -q $(PYTEST_FLAGS)
IN_LANES = -n $(WORKERS) $(LANE:%=-m "% and not slow")
BUILD = build
MODULE = $(WITH_TOOLS) QUERYGATE_BUILD="$(CURDIR)/$(BUILD)" PYTHONPATH=tests:eval:bench:$(BUILD)/python .venv/bin/python -m
CXX_FILES = $(shell find include src python tests examples bench packaging -name node_modules -prune -o -name '*.[ch]pp' -print)

.PHONY: build demo test-build quick test lint format dist test-dist full slow sanitize-address sanitize-thread fuzz mutants soak bench clean
.NOTPARALLEL:

build:
	scripts/setup build
	$(CONFIGURE) -B build $(RELEASE)
	cmake --build build -j $(JOBS) --target querygate_cli

demo: build
	QUERYGATE_BUILD="$(CURDIR)/build" examples/invoices/demo.sh

test-build:
	scripts/setup build node servers clients python
	$(BUILD_EVERYTHING)

quick: WORKERS = 3
quick:
	scripts/setup build python
	$(BUILD_EVERYTHING)
	ctest --test-dir build --output-on-failure --no-tests=error
	QUERYGATE_BUILD="$(CURDIR)/build" QUERYGATE_ENGINES=sqlite $(PYTEST) -n $(WORKERS) -m quick

test: test-build
	ctest --test-dir build --output-on-failure --no-tests=error
	QUERYGATE_BUILD="$(CURDIR)/build" $(PYTEST) $(IN_LANES)

# clang-tidy reads each src folder as one unit, so that it parses the headers once per folder. Release 22 does not
# run its checks over system headers, where older ones spent most of their time.
lint:
	scripts/setup build python node linters
	@echo clang-format-19 && clang-format-19 --dry-run --Werror $(CXX_FILES)
	.venv/bin/python scripts/check_includes.py
	.venv/bin/ruff format --check .
	.venv/bin/ruff check .
	.venv/bin/mypy .
	cd tests/clients && $(WITH_TOOLS) npm run --silent lint
	cd console && $(WITH_TOOLS) npm run --silent lint
	cd npm && $(WITH_TOOLS) npm run --silent lint
	$(CONFIGURE) -B build-lint -DCMAKE_BUILD_TYPE=Debug $(EVERYTHING) -DQUERYGATE_CONSOLE=OFF
	run-clang-tidy-22 -p build-lint -config-file .clang-tidy -j $(JOBS) -quiet

format:
	scripts/setup python node linters
	@echo clang-format-19 && clang-format-19 -i $(CXX_FILES)
	.venv/bin/ruff format .
	cd console && $(WITH_TOOLS) npm run --silent format
	cd npm && $(WITH_TOOLS) npm run --silent format

full: FUZZ_SECONDS = 20
full: slow test-dist sanitize-address sanitize-thread fuzz

slow: test-build
	scripts/setup full stacks oldest
	QUERYGATE_BUILD="$(CURDIR)/build" $(PYTEST) -n $(WORKERS) -m "slow and not dist$(LANE:%= and %)"

dist:
	scripts/setup build node python dist
	$(CONFIGURE) -B build-dist $(RELEASE) -DQUERYGATE_CONSOLE=ON
	cmake --build build-dist -j $(JOBS)
	$(WITH_TOOLS) PYTHONPATH=packaging .venv/bin/python -m release build-dist "$(QUERYGATE_TOOLS)/python/bin/python"

test-dist: dist
	scripts/setup servers roots
	QUERYGATE_BUILD="$(CURDIR)/build-dist" $(PYTEST) -m dist tests/install

sanitize-address:
	scripts/setup build node servers clients python
	$(CONFIGURE) -B build-address $(SANITIZED) -DQUERYGATE_SANITIZE=address,undefined
	cmake --build build-address -j $(JOBS)
	ctest --test-dir build-address --output-on-failure --no-tests=error
	QUERYGATE_BUILD="$(CURDIR)/build-address" UBSAN_OPTIONS=print_stacktrace=1 $(PYTEST) $(IN_LANES)

sanitize-thread: export TSAN_OPTIONS = halt_on_error=1 suppressions=$(CURDIR)/tests/tsan.supp
sanitize-thread:
	scripts/setup build node servers clients python
	$(CONFIGURE) -B build-thread $(SANITIZED) -DQUERYGATE_SANITIZE=thread
	cmake --build build-thread -j $(JOBS)
	ctest --test-dir build-thread --output-on-failure --no-tests=error
	QUERYGATE_BUILD="$(CURDIR)/build-thread" $(PYTEST) -m "concurrent and not slow"

fuzz: test-build
	scripts/setup full
	$(MODULE) fuzz --seconds $(FUZZ_SECONDS)

mutants:
	scripts/setup build node servers clients python
	$(MODULE) mutants

soak: test-build
	failed=0; for engine in sqlite postgres mysql mariadb duckdb; do \
	  $(MODULE) model.soak --engine $$engine --seconds $$(($(SOAK_SECONDS) / 5)) $(SOAK_PLANS:%=--plans %) || failed=1; \
	done; exit $$failed

# A build of its own, because the tests' build verifies every lowering pass.
bench: BUILD = build-bench
bench:
	scripts/setup build node servers clients python bench
	$(CONFIGURE) -B build-bench $(RELEASE) $(EVERYTHING) -DQUERYGATE_VERIFY=OFF
	cmake --build build-bench -j $(JOBS)
	$(MODULE) speed $(BENCH_FLAGS)

clean:
	rm -rf build build-* dist
