# make demo   install what is missing, build build/querygate, answer a few questions
# make test   the tests, on every engine that this machine can run
# make lint   formatting and static checks
# make full   the slow tests, then the suite under AddressSanitizer and UndefinedBehaviorSanitizer
# make soak   generated plans against the independent interpreter: SOAK_PLANS on each server, ten times as many on SQLite

QUERYGATE_TOOLS ?= /var/tmp/querygate-tools-$(shell id -u)
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
PYTEST_FLAGS ?=
SOAK_PLANS ?= 100000

export QUERYGATE_TOOLS
WITH_TOOLS = PATH="$(CURDIR)/.venv/bin:$(QUERYGATE_TOOLS)/node/bin:$$PATH"
CONFIGURE = cmake -S . -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=ON $(CMAKE_FLAGS)
PYTEST = $(WITH_TOOLS) .venv/bin/pytest -q $(PYTEST_FLAGS)
SOAK = QUERYGATE_BUILD="$(CURDIR)/build" PYTHONPATH=tests .venv/bin/python -m model.soak
CXX_FILES = $(shell find include src tests examples bench -name node_modules -prune -o -name '*.[ch]pp' -print)

.PHONY: build demo test test-build lint format full soak clean
.NOTPARALLEL:

build:
	scripts/setup build
	$(CONFIGURE) -B build -DCMAKE_BUILD_TYPE=Release
	cmake --build build -j $(JOBS) --target querygate_cli

demo: build
	QUERYGATE_BUILD="$(CURDIR)/build" examples/invoices/demo.sh

test-build:
	scripts/setup build servers python node
	$(CONFIGURE) -B build -DCMAKE_BUILD_TYPE=Release -DQUERYGATE_TESTS=ON
	cmake --build build -j $(JOBS)

test: test-build
	ctest --test-dir build --output-on-failure --no-tests=error
	QUERYGATE_BUILD="$(CURDIR)/build" $(PYTEST)

# clang-tidy reads each src folder as one unit, so that it parses the headers once per folder.
lint:
	scripts/setup build python node linters
	@echo clang-format-19 && clang-format-19 --dry-run --Werror $(CXX_FILES)
	.venv/bin/ruff format --check .
	.venv/bin/ruff check .
	.venv/bin/mypy .
	cd tests/clients && $(WITH_TOOLS) npm run --silent lint
	$(CONFIGURE) -B build-lint -DCMAKE_BUILD_TYPE=Debug -DQUERYGATE_TESTS=ON
	run-clang-tidy-19 -p build-lint -config-file .clang-tidy -j $(JOBS) -quiet

format:
	scripts/setup python linters
	@echo clang-format-19 && clang-format-19 -i $(CXX_FILES)
	.venv/bin/ruff format .

full: test-build
	QUERYGATE_BUILD="$(CURDIR)/build" $(PYTEST) -m slow
	$(CONFIGURE) -B build-sanitize -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG="-O1 -g1" \
	  -DQUERYGATE_TESTS=ON -DQUERYGATE_SANITIZE=address,undefined
	cmake --build build-sanitize -j $(JOBS)
	ctest --test-dir build-sanitize --output-on-failure --no-tests=error
	QUERYGATE_BUILD="$(CURDIR)/build-sanitize" UBSAN_OPTIONS=print_stacktrace=1 $(PYTEST)

soak: test-build
	$(SOAK) --engine sqlite --plans $$((10 * $(SOAK_PLANS)))
	for engine in postgres mysql mariadb; do $(SOAK) --engine $$engine --plans $(SOAK_PLANS) || exit; done

clean:
	rm -rf build build-lint build-sanitize
