# SPDX-License-Identifier: GPL-3.0-or-later
# The library, and the one binary through which the scripts reach it.

TOOL_SOURCES = $(wildcard $(patsubst %,libperf/%/*.c,base plan measure qos noise passport tool)) \
	libperf/runtime/knob.c
GRAMMARS = $(BUILD)/libperf/noise/spec $(BUILD)/libperf/passport/cal
GRAMMAR_OBJECTS = $(GRAMMARS:=-parser.o) $(GRAMMARS:=-lexer.o)
TOOL_OBJECTS = $(TOOL_SOURCES:%.c=$(BUILD)/%.o) $(GRAMMAR_OBJECTS)

$(BUILD)/libperf/%.o: libperf/%.c
	@mkdir -p $(@D)
	$(CC) -std=c11 $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(C_WARNINGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/libperf/%.c $(BUILD)/libperf/%.h: libperf/%.y
	@mkdir -p $(@D)
	bison -Wall -Werror --defines=$(basename $@).h -o $(basename $@).c $<

$(BUILD)/libperf/%.c $(BUILD)/libperf/%.h: libperf/%.l
	@mkdir -p $(@D)
	flex --header-file=$(basename $@).h -o $(basename $@).c $<

# The skeletons of flex and bison convert freely between integer types.
$(GRAMMAR_OBJECTS): %.o: %.c $(GRAMMARS:=-parser.h) $(GRAMMARS:=-lexer.h)
	$(CC) -std=c11 $(PROJECT_CPPFLAGS) -I$(BUILD)/libperf $(CPPFLAGS) $(C_WARNINGS) -Wno-conversion \
		$(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/perforate-tool: $(TOOL_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lconfig -lgsl -lgslcblas -lgmp -lm

-include $(TOOL_OBJECTS:.o=.d)
