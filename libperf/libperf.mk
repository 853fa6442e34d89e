# SPDX-License-Identifier: GPL-3.0-or-later
# The library, and the one binary through which the scripts reach it.

TOOL_FOLDERS = base plan profile report measure extract qos judge noise passport tool
TOOL_SOURCES = $(wildcard $(TOOL_FOLDERS:%=libperf/%/*.c)) $(wildcard libperf/runtime/knob*.c) libperf/runtime/records.c
GRAMMARS = $(BUILD)/libperf/noise/spec $(BUILD)/libperf/passport/cal
GRAMMAR_OBJECTS = $(GRAMMARS:=-parser.o) $(GRAMMARS:=-lexer.o)
TOOL_OBJECTS = $(TOOL_SOURCES:%.c=$(BUILD)/%.o) $(GRAMMAR_OBJECTS)

# Few distributions have stb_image as a library.  Without it, BMP and HDR files are refused.
HAS_STB := $(shell $(CC) $(CPPFLAGS) -E -include stb/stb_image.h -x c /dev/null >/dev/null 2>&1 && echo yes)
MEDIA_SOURCES = $(filter-out $(if $(HAS_STB),,%/stb.c),$(wildcard libperf/extract/media/*.c))
MEDIA_OBJECTS = $(MEDIA_SOURCES:%.c=$(BUILD)/%.o)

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
	$(CC) -shared $(CFLAGS) $(LDFLAGS) -o $@ $^ -lpng -ljpeg -lgif $(if $(HAS_STB),-lstb) -lsndfile -logg -lm

# These are preloaded into the user's programs.
$(BUILD)/libperf/clock/clock.o $(BUILD)/libperf/hook/hook.o: PROJECT_CPPFLAGS += -fPIC

$(BUILD)/perforate-clock.so: $(BUILD)/libperf/clock/clock.o
	$(CC) -shared $(CFLAGS) $(LDFLAGS) -o $@ $^

$(BUILD)/perforate-hook.so: $(BUILD)/libperf/hook/hook.o
	$(CC) -shared $(CFLAGS) $(LDFLAGS) -o $@ $^ -ldl

$(BUILD)/perforate-tool: $(TOOL_OBJECTS) | $(patsubst %,$(BUILD)/perforate-%.so,media clock hook)
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,--dynamic-list=libperf/tool/exports.list -o $@ $^ \
		-lconfig -lgsl -lgslcblas -lgmp -ldl -lm $(LDLIBS)

-include $(TOOL_OBJECTS:.o=.d) $(MEDIA_OBJECTS:.o=.d)
