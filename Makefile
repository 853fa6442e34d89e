# perforate: a quality-of-service profiler for GCC.  See README.md.

VERSION := $(shell cat VERSION)
BUILD ?= build

ifeq ($(origin CC),default)
CC = gcc
endif
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g

WARNINGS = -Wall -Wextra -Wshadow -Wconversion
C_WARNINGS = $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings
PROJECT_CPPFLAGS = -Ilibperf -D_GNU_SOURCE -DPERFORATE_VERSION='"$(VERSION)"'

.PHONY: all clean
.DELETE_ON_ERROR:

all: $(BUILD)/perforate.so $(BUILD)/perforate-tool

include libperf/libperf.mk
include plugin/plugin.mk

clean:
	rm -rf $(BUILD)
