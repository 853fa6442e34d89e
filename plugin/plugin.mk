# The GCC plugin.  It runs on this machine, inside TARGET_GCC, and carries the
# runtimes as assembly for the machine that TARGET_GCC compiles for.

TARGET_GCC ?= gcc

# Deferred, so that "make setup all" asks the compiler only after setup.
PLUGIN_HEADERS = $(shell $(TARGET_GCC) -print-file-name=plugin)/include

PLUGIN_SOURCES = $(wildcard plugin/*.cc plugin/*/*.cc)
PLUGIN_C_SOURCES = $(wildcard libperf/base/*.c libperf/plan/config*.c) libperf/plan/plan.c libperf/plan/option.c \
	$(wildcard libperf/runtime/knob*.c)
PLUGIN_OBJECTS = $(PLUGIN_SOURCES:%.cc=$(BUILD)/%.o) $(PLUGIN_C_SOURCES:%.c=$(BUILD)/plugin/%.o)
PLUGIN_CXXFLAGS = -std=gnu++17 -fPIC -fno-rtti -fno-exceptions -fvisibility-inlines-hidden \
	$(PROJECT_CPPFLAGS) -iquote plugin -I$(BUILD)/plugin -isystem $(PLUGIN_HEADERS) $(CPPFLAGS) $(WARNINGS)
PRECOMPILED = $(BUILD)/plugin/gcc-compat.h

# Users' CFLAGS stay out: embed.awk must understand the result, and it must call no library.
RUNTIME_CFLAGS = -std=gnu11 -Ilibperf $(C_WARNINGS) -O2 -fPIC -fvisibility=hidden -ffreestanding \
	-fno-tree-loop-distribute-patterns -fno-stack-protector -fno-asynchronous-unwind-tables \
	-fno-unwind-tables -fno-merge-constants -fno-jump-tables -fwhole-program -mgeneral-regs-only \
	-Wno-prio-ctor-dtor \
	$(if $(filter aarch64%,$(shell $(TARGET_GCC) -dumpmachine)), \
		-mno-outline-atomics -mbranch-protection=bti,-fcf-protection=branch)
RUNTIME_switch = switch.c tune.c decimal.c writer.c knob.c knob-match.c
RUNTIME_probe = probe.c plain.c frame.c fiber.c sample.c context.c clock.c calibrate.c gate.c thread.c \
	fork.c module.c table.c chunk.c records.c report.c output.c writer.c knob.c
RUNTIME_record = record.c output.c writer.c knob.c knob-match.c
RUNTIME_adapt = adapt.c writer.c knob.c
RUNTIME_STRINGS = $(patsubst %,$(BUILD)/plugin/%-runtime.inc,switch probe record adapt)

.PHONY: lint-plugin ask-target-gcc

# Changes when the compiler does, so that one build folder never mixes two.
$(BUILD)/plugin/target-gcc: ask-target-gcc
	@mkdir -p $(@D)
	@sh plugin/check-headers.sh '$(TARGET_GCC)' >$@.new
	@if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi

$(BUILD)/plugin/%-runtime.inc: $(wildcard libperf/runtime/*) $(BUILD)/plugin/target-gcc
	printf '#include "runtime/%s"\n' $(RUNTIME_$*) | \
		$(TARGET_GCC) $(RUNTIME_CFLAGS) -S -o $(@:.inc=.s) -x c -
	LC_ALL=C awk -v group=__perforate4_$*_runtime -f libperf/runtime/embed.awk \
		$(@:.inc=.s) $(@:.inc=.s) >$@

$(BUILD)/plugin/emit/runtime.o: $(RUNTIME_STRINGS)

# Reading GCC's headers anew would be half the work on each source file.
$(PRECOMPILED).gch: plugin/gcc-compat.h $(BUILD)/plugin/target-gcc
	cp $< $(PRECOMPILED)
	$(CXX) $(PLUGIN_CXXFLAGS) $(CXXFLAGS) -x c++-header -o $@ $(PRECOMPILED)

$(BUILD)/plugin/%.o: plugin/%.cc $(PRECOMPILED).gch
	@mkdir -p $(@D)
	$(CXX) $(PLUGIN_CXXFLAGS) $(CXXFLAGS) -include $(PRECOMPILED) -MMD -MP -c -o $@ $<

$(BUILD)/plugin/libperf/%.o: libperf/%.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -fPIC $(PROJECT_CPPFLAGS) $(CPPFLAGS) $(C_WARNINGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# With weak references the plugin loads even into a GCC that lacks some of them, and can
# then say that it is the wrong one.
$(BUILD)/perforate.so: $(PLUGIN_OBJECTS) plugin/exports.map
	$(CXX) -r -nostdlib -o $(BUILD)/plugin/whole.o $(PLUGIN_OBJECTS)
	nm -u $(BUILD)/plugin/whole.o | awk '$$2 !~ /^(__|_GLOBAL)/ { print $$2 }' >$(BUILD)/plugin/imports
	objcopy --weaken-symbols=$(BUILD)/plugin/imports $(BUILD)/plugin/whole.o
	$(CXX) -shared $(CXXFLAGS) $(LDFLAGS) -Wl,--version-script=plugin/exports.map \
		-o $@ $(BUILD)/plugin/whole.o -Wl,--no-as-needed -lconfig $(LDLIBS)

lint-plugin: $(RUNTIME_STRINGS) $(PRECOMPILED).gch
	$(CXX) $(PLUGIN_CXXFLAGS) -Werror -fsyntax-only -x c++ plugin/gcc-compat.h
	$(CXX) $(PLUGIN_CXXFLAGS) $(CXXFLAGS) -include $(PRECOMPILED) -Werror -fsyntax-only $(PLUGIN_SOURCES)
	$(TARGET_GCC) $(RUNTIME_CFLAGS) -Werror -fsyntax-only libperf/runtime/*.c

-include $(PLUGIN_OBJECTS:.o=.d)
