# SPDX-License-Identifier: GPL-3.0-or-later
# Installing and packing.  See doc/install.md.

PREFIX ?= /usr/local

# Paths reach the scripts through the environment, so that any character is safe in them.
install uninstall: export PREFIX := $(PREFIX)
install uninstall: export DESTDIR := $(DESTDIR)

.PHONY: install uninstall dist deb
install: all
	@sh scripts/maint/install.sh install $(BUILD) '$(TARGET_GCC)'

uninstall:
	@sh scripts/maint/install.sh uninstall

dist:
	@sh scripts/maint/dist.sh $(BUILD)

deb: all
	@sh scripts/maint/deb.sh $(BUILD) '$(TARGET_GCC)'
