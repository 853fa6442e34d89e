#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='a release installs and works with its source gone'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-install.sh
. "$ROOT/t/lib-install.sh"

test_expect_success 'from the tarball' '
	unpack_dist tarball &&
	make_in tarball install dist PREFIX="$PWD/from-tarball" &&
	cmp "dist/perforate-$VERSION.tar.gz" "tarball/build/perforate-$VERSION.tar.gz" &&
	rm -r tarball &&
	searches from-tarball/bin/perforate &&
	from-tarball/bin/perforate loops from-tarball/share/perforate/examples/pricer/pricer.conf >loops &&
	grep "pricer.c:" loops
'

# The tarball has shown that these files compile, and once is slow enough.
test_expect_success 'from a clone' '
	unpack_dist origin &&
	rm origin/.dist-files &&
	git -C origin init -q &&
	git -C origin add . &&
	git -C origin -c user.name=Tester -c user.email=tester@example.org commit -qm Import &&
	git clone -q "file://$PWD/origin" clone &&
	mkdir clone/build &&
	cp "$BUILD"/*.so "$TOOL" clone/build &&
	make_in clone --old-file=all install PREFIX="$PWD/from-clone" &&
	git -C clone status --porcelain >litter &&
	test_must_be_empty litter &&
	rm -rf origin clone &&
	searches from-clone/bin/perforate --classic
'

command -v dpkg-shlibdeps >/dev/null && test_set_prereq DPKG

test_expect_success DPKG 'from the Debian package' '
	mkdir built &&
	cp "$BUILD"/*.so "$TOOL" built &&
	package=$(folder=$PWD/built && cd "$ROOT" && sh scripts/maint/deb.sh "$folder" "$CC") &&
	dpkg-deb --field "$package" Depends >depends &&
	grep libconfig depends &&
	grep "gcc-[0-9]* (>= $("$CC" -dumpfullversion))" depends &&
	dpkg -x "$package" from-deb &&
	rm -r built &&
	searches from-deb/usr/bin/perforate --classic &&
	(export LD_LIBRARY_PATH="$PWD/from-deb/usr/lib" && perforates -fplugin=perforate.so)
'

test_done
