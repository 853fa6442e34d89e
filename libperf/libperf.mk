# SPDX-License-Identifier: GPL-3.0-or-later
# The library, and the one binary through which the scripts reach it.

TOOL_SOURCES = $(wildcard $(patsubst %,libperf/%/*.c,base plan measure qos tool)) \
	libperf/runtime/knob.c
TOOL_OBJECTS = $(TOOL_SOURCES:%.c=$(BUILD)/%.o)

$(BUILD)/libperf/%.o: libperf/%.c
	@mkdir -p $(@D)
	$(CC) -std=c11 $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(C_WARNINGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/perforate-tool: $(TOOL_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lconfig -lgsl -lgslcblas -lm

-include $(TOOL_OBJECTS:.o=.d)
