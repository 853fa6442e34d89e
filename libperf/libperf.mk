# SPDX-License-Identifier: GPL-3.0-or-later
# The library, and the one binary through which the scripts reach it.

TOOL_SOURCES = $(wildcard $(patsubst %,libperf/%/*.c,base plan measure qos noise tool)) \
	libperf/runtime/knob.c
GRAMMAR = $(BUILD)/libperf/noise/spec
TOOL_OBJECTS = $(TOOL_SOURCES:%.c=$(BUILD)/%.o) $(GRAMMAR)-parser.o $(GRAMMAR)-lexer.o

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
$(GRAMMAR)-parser.o $(GRAMMAR)-lexer.o: %.o: %.c $(GRAMMAR)-parser.h $(GRAMMAR)-lexer.h
	$(CC) -std=c11 $(PROJECT_CPPFLAGS) -I$(BUILD)/libperf $(CPPFLAGS) $(C_WARNINGS) -Wno-conversion \
		$(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/perforate-tool: $(TOOL_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lconfig -lgsl -lgslcblas -lm

-include $(TOOL_OBJECTS:.o=.d)
