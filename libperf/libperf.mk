# SPDX-License-Identifier: GPL-3.0-or-later
# The library, and the one binary through which the scripts reach it.

TOOL_FOLDERS = base plan profile report measure extract qos judge noise passport tool
TOOL_SOURCES = $(wildcard $(TOOL_FOLDERS:%=libperf/%/*.c)) libperf/runtime/knob.c
GRAMMARS = $(BUILD)/libperf/noise/spec $(BUILD)/libperf/passport/cal
GRAMMAR_OBJECTS = $(GRAMMARS:=-parser.o) $(GRAMMARS:=-lexer.o)
TOOL_OBJECTS = $(TOOL_SOURCES:%.c=$(BUILD)/%.o) $(GRAMMAR_OBJECTS)
MEDIA_OBJECTS = $(patsubst %.c,$(BUILD)/%.o,$(wildcard libperf/extract/media/*.c))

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

# The tool starts thousands of times in a search, so it loads these libraries only on demand.
$(MEDIA_OBJECTS): PROJECT_CPPFLAGS += -fPIC

$(BUILD)/perforate-media.so: $(MEDIA_OBJECTS)
	$(CC) -shared $(CFLAGS) $(LDFLAGS) -o $@ $^ -lpng -ljpeg -lgif -lstb -lsndfile -logg -lm

$(BUILD)/libperf/clock/clock.o: PROJECT_CPPFLAGS += -fPIC

$(BUILD)/perforate-clock.so: $(BUILD)/libperf/clock/clock.o
	$(CC) -shared $(CFLAGS) $(LDFLAGS) -o $@ $^

$(BUILD)/perforate-tool: $(TOOL_OBJECTS) | $(BUILD)/perforate-media.so $(BUILD)/perforate-clock.so
	$(CC) $(CFLAGS) $(LDFLAGS) '-Wl,--export-dynamic-symbol=pf_decoder_*' -o $@ $^ \
		-lconfig -lgsl -lgslcblas -lgmp -ldl -lm

-include $(TOOL_OBJECTS:.o=.d) $(MEDIA_OBJECTS:.o=.d)
