# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
# Helpers for the tests of installing.

VERSION=$(cat "$ROOT/VERSION")

# An installed perforate must find its own parts.
unset PERFORATE_BUILD PREFIX DESTDIR SYSTEM_LINKS LD_LIBRARY_PATH

# unpack_dist FOLDER: the source, as "make dist" packs it.  The tarball is left in dist/.
unpack_dist () {
	(folder=$PWD/dist && cd "$ROOT" && sh scripts/maint/dist.sh "$folder") &&
	mkdir "$1" &&
	tar -xzf "dist/perforate-$VERSION.tar.gz" -C "$1" --strip-components=1
}

# make_in FOLDER ARGUMENT...: builds without optimising, which is quicker.
make_in () {
	folder=$1 && shift &&
	make -s -j2 -C "$folder" BUILD=build CFLAGS=-O0 CXXFLAGS=-O0 "$@"
}

# make_built ARGUMENT...: for targets that use the build under test as it is.
# The path is relative because make cannot take one with blanks.
make_built () {
	make -s -C "$ROOT" --old-file=all BUILD="$(realpath --relative-to="$ROOT" "$BUILD")" "$@"
}

# searches COMMAND [OPTION...]: its search finds the loop of a small program.
searches () {
	installed=$1 && shift &&
	rm -rf results &&
	PERFORATE_TEST_CLOCK=$FIXTURES/search/clock.sh "$installed" search --out results --no-memcheck "$@" "$FIXTURES/install/mean.conf" 5% >report &&
	grep '^mean.c:[0-9:]*@main	modulo	1/2	' results/single.tsv &&
	grep -F -e -fplugin= report &&
	! grep -F "$BUILD/perforate.so" report
}

# perforates FLAG...: with these flags GCC finds the plugin, and half the iterations go.
perforates () {
	"$CC" "$@" -fplugin-arg-perforate-loop=mean.c:9 -o mean "$FIXTURES/install/mean.c" &&
	test "$(./mean 10)" = 4.000000
}
