# SPDX-License-Identifier: GPL-3.0-or-later
# Static checks.  The loops in t/fixtures/loops are odd on purpose, and exempt.

CODE_FOLDERS = $(wildcard plugin libperf scripts conf parsec-harness t doc .ci)
FIND_CODE = find $(CODE_FOLDERS) \( -path t/fixtures/loops -o -path 't/trash*' \) -prune -o -type f
C_FILES = $(sort $(shell $(FIND_CODE) \( -name '*.[ch]' -o -name '*.cc' \) -print))
SHELL_FILES = $(sort $(shell $(FIND_CODE) -exec awk \
	'FNR == 1 && (FILENAME ~ /\.(sh|bldconf)$$/ || /^.!\/bin\/sh/) { print FILENAME }' {} +))

.PHONY: lint lint-format lint-c lint-cppcheck lint-shell format
lint: lint-format lint-c lint-plugin lint-cppcheck lint-shell

lint-format:
	clang-format --dry-run -Werror $(C_FILES)

# Some warnings come only from the optimiser, so this is a whole build.
lint-c:
	$(MAKE) --no-print-directory BUILD=$(BUILD)/lint CFLAGS='-O2 -Werror' $(BUILD)/lint/perforate-tool

# ctuuninitvar takes every "struct pf_error *" that is only written to for a read.
CPPCHECK = cppcheck --quiet -j2 --error-exitcode=1 --enable=warning,performance,portability \
	--inline-suppr --suppress=ctuuninitvar $(PROJECT_CPPFLAGS)

# GCC's headers are too much for cppcheck, so its iteration macros have stand-ins.
lint-cppcheck: $(RUNTIME_STRINGS)
	$(CPPCHECK) --std=c11 -D__x86_64__ '-D__asm__(...)=' $(filter %.c,$(C_FILES))
	$(CPPCHECK) --std=c++17 --language=c++ -Iplugin -I$(BUILD)/plugin -DGCCPLUGIN_VERSION_MAJOR=12 \
		'-DFOR_EACH_BB_FN(b,f)=while ((b = next(f)))' \
		'-DFOR_EACH_ALIAS(n,a)=while ((a = next(n)))' \
		'-DFOR_EACH_DEFINED_VARIABLE(v)=while ((v = next()))' \
		'-DFOR_EACH_FUNCTION_WITH_GIMPLE_BODY(n)=while ((n = next()))' \
		'-DPRIx64="lx"' $(filter %.cc,$(C_FILES))

SHELL_PARTS = $(shell grep -L '^.!/bin/' $(SHELL_FILES) | grep -e /lib/ -e recipes)
SHELL_WHOLES = $(filter-out $(SHELL_PARTS),$(SHELL_FILES))

# Whether a variable is set shows only in a whole command, with all the parts that it sources.
lint-shell:
	printf '%s\n' $(SHELL_PARTS) | xargs -n 8 -P 2 shellcheck --exclude=SC1091,SC2154
	printf '%s\n' $(SHELL_WHOLES) | xargs -n 1 -P 2 sh scripts/maint/check-command.sh

format:
	clang-format -i $(C_FILES)
