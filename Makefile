# SPDX-License-Identifier: GPL-3.0-or-later
# perforate: a quality-of-service profiler for GCC.  "make help" lists the targets.

VERSION := $(shell cat VERSION)
BUILD ?= build
TARGET_GCC ?= gcc

ifeq ($(origin CC),default)
CC = gcc
endif
CFLAGS ?= -O2 -g

# Enough for a backtrace.  With all of GCC's types the plugin is 46 MB, which each search would read.
CXXFLAGS ?= -O2 -g1

WARNINGS = -Wall -Wextra -Wshadow -Wconversion
C_WARNINGS = $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings
PROJECT_CPPFLAGS = -Ilibperf -D_GNU_SOURCE -DPERFORATE_VERSION='"$(VERSION)"'

.DEFAULT_GOAL = all
.DELETE_ON_ERROR:

# An active conda environment that has the libraries serves any compiler.
ifneq ($(and $(CONDA_PREFIX),$(wildcard $(CONDA_PREFIX)/include/libconfig.h)),)
override CPPFLAGS += -isystem $(CONDA_PREFIX)/include
override LDFLAGS += -L$(CONDA_PREFIX)/lib -Wl,-rpath,$(CONDA_PREFIX)/lib
override LDLIBS += $(if $(wildcard $(CONDA_PREFIX)/include/iconv.h),-liconv)
endif

.PHONY: setup
setup: export CC := $(CC)
setup: export CPPFLAGS := $(CPPFLAGS)
setup:
	@sh scripts/maint/setup.sh '$(TARGET_GCC)' $(AFTER_SETUP)

# Goals given beside "setup" go, one by one, to makes that start once the tools are there.
# This is a newcomer's first command, so it compiles in parallel without being asked.
AFTER_SETUP = $(if $(filter setup,$(MAKECMDGOALS)),$(filter-out setup,$(MAKECMDGOALS)))
ifneq ($(AFTER_SETUP),)

.PHONY: after-setup $(AFTER_SETUP)
$(AFTER_SETUP): after-setup
	@:
after-setup: setup
	@for goal in $(AFTER_SETUP); do \
		$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j2) $$goal || exit; \
	done

else

.PHONY: all demo test test-long fuzz fuzz-cal test-kills test-packages test-compilers bench clean help
all: $(BUILD)/perforate.so $(BUILD)/perforate-tool

include libperf/libperf.mk
include plugin/plugin.mk
include scripts/maint/install.mk
include scripts/maint/lint.mk
-include t/reaper.mk

WITH_BUILD = PERFORATE_BUILD="$$(cd $(BUILD) && pwd)"

demo: all
	$(WITH_BUILD) ./scripts/qos-search.sh --out $(BUILD)/demo doc/examples/pricer/pricer.conf 0.05

# Each word of T is a test's path, or the start of its name: T='t0 t2010'.
T = t[0-9]
TESTS = $(sort $(foreach name,$(T),$(or $(wildcard t/$(basename $(notdir $(name)))*.sh), \
	$(error no test is called $(name)))))
PROVE_FLAGS = -j3

# Under a reaper of its own, prove ends with make, however that ends.
test test-long: all
	exec env $(WITH_BUILD) $(BUILD)/test-reaper prove 0 \
		prove $(PROVE_FLAGS) --exec sh $(TESTS) :: --chain-lint $(TEST_FLAGS)

# The long checks, which "make test" only samples or leaves out.
FUZZ_SEED = 1
FUZZ_PROGRAMS = 100
CAL_TARGET = parser
CAL_SECONDS = 3600
KILL_SEED = 1
KILLS = 50
COMPILERS = gcc-11 aarch64-linux-gnu-gcc

fuzz: all
	cd $(BUILD) && "$(CURDIR)"/t/fuzz/run.sh "$$PWD/perforate.so" $(FUZZ_SEED) $(FUZZ_PROGRAMS)
	cd $(BUILD) && "$(CURDIR)"/t/fuzz/edits.sh "$$PWD/perforate.so" $(FUZZ_SEED) $(FUZZ_PROGRAMS)
	cd $(BUILD) && "$(CURDIR)"/t/fuzz/patches.sh "$$PWD/perforate.so" $(FUZZ_SEED) $(FUZZ_PROGRAMS)

fuzz-cal: all
	t/fuzz/cal.sh $(BUILD) $(CAL_TARGET) $(CAL_SECONDS)

test-kills: all
	$(WITH_BUILD) t/kills.sh $(KILL_SEED) $(KILLS)

test-packages: all
	t/packages/run.sh $(BUILD)/perforate.so $(BUILD)/packages $(PACKAGES)

test-compilers:
	+t/compilers.sh $(BUILD)/compilers $(COMPILERS)

bench: all
	@failed=; \
	for script in $(sort $(wildcard t/bench/*.sh)); do \
		echo "== $$script"; \
		$(WITH_BUILD) sh $$script || failed="$$failed $$script"; \
	done; \
	test -z "$$failed" || { echo "failed:$$failed" >&2; exit 1; }

clean:
	rm -rf $(BUILD) t/test-results t/trash*

define HELP
make setup      install what searches lack; "make setup test" what the tests lack, and so on
make            build $(BUILD)/perforate.so and $(BUILD)/perforate-tool
make demo       search a small program
make test       run the tests; T='t0 t2010' picks some
make fuzz       try each kind of knob on 10,000 generated cases
make fuzz-cal   fuzz the reader of passports for an hour; it needs clang
make test-kills      kill a search 50 times, and resume it
make test-packages   try the plugin on Debian's source packages
make test-compilers  try it with each GCC of COMPILERS
make bench      run the benchmarks
make lint       check layout and warnings; "make format" mends the layout
make install    install under PREFIX; "make uninstall" undoes it
make dist       pack the source as a tarball
make deb        build a Debian package
make clean      remove what was built

BUILD names the folder to build in, and TARGET_GCC the compiler that will load the plugin.
endef

help:
	@:$(info $(HELP))

endif
