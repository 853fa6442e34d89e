# SPDX-License-Identifier: GPL-3.0-or-later
# What every test runs under.  It is part of "all", so that a test can be run by hand.

all: $(BUILD)/test-reaper

REAPER_PARTS = base/array base/error base/path measure/family measure/mirror

$(BUILD)/test-reaper: t/reaper.c $(REAPER_PARTS:%=$(BUILD)/libperf/%.o)
	$(CC) -std=c11 $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(C_WARNINGS) $(CFLAGS) $(LDFLAGS) -o $@ $^
