# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../../..
#
# Builds and runs a workload: x264, or a C file of this folder.  A variant is plain, ours,
# gprof or gcov.  If $BENCH_KEEP names a folder, builds stay there, and are made again only
# when their source, their flags or the plugin has changed.

builds=${BENCH_KEEP:-$work/builds}
mkdir -p "$builds"
builds=$(cd "$builds" && pwd -P)

# Where a hot loop happens to lie can matter more than a probe does.
COMMON_FLAGS='-g -falign-loops=64'

variant_flags () {
	case $1 in
	ours) echo "-fplugin=$plugin -fplugin-arg-perforate-mode=profile" ;;
	gprof) echo -pg ;;
	gcov) echo --coverage ;;
	esac
}

# The source, the commands and the first clip are those of a search.
fetch_x264 () {
	load_application x264
	enter_application
	x264_source=$(fetch_once "sources/$app_source" fetch_debian_source)
	INPUT=$(fetch_once "inputs/$app_name-$(digest_command "$app_prepare")" fetch_inputs)
	INPUT=$INPUT/${app_train%%"$newline"*}
	OUTPUT=$work/encoded
	export INPUT OUTPUT
}

# compile_x264 FLAGS
compile_x264 () {
	local flags="$1" options=''

	# This drops -fomit-frame-pointer, which does not go with -pg.
	test "$flags" != -pg || options=--enable-gprof
	cp -R "$x264_source/." .
	quietly sh -c "$app_configure $options \"\$@\"" configure \
		--extra-cflags="$COMMON_FLAGS $flags" --extra-ldflags="$flags"
	quietly env JOBS="$(default_jobs)" sh -c "$app_build"
}

# build WORKLOAD VARIANT
build () {
	local folder="$builds/$1-$2" flags recipe

	flags=$(variant_flags "$2")
	if test "$1" = x264
	then
		test -n "${x264_source-}" || fetch_x264
		recipe="$app_configure $(digest_tree "$x264_source")"
	else
		recipe=$(cat "$here/lib/$1.c")
	fi
	test "$2" != ours || recipe="$recipe $(sha256sum <"$plugin")"
	recipe=$(digest "$recipe" "${CC:-gcc}" "$COMMON_FLAGS" "$flags")
	test ! -f "$folder/built-$recipe" || return 0

	rm -rf "$folder"
	mkdir "$folder"
	(
		cd "$folder" || exit
		if test "$1" = x264
		then
			say "building x264: $2"
			compile_x264 "$flags"
		else
			cp "$here/lib/$1.c" .
			# With -pthread, --coverage would pay for atomic counters that it does not need.
			# shellcheck disable=SC2086 # several flags
			quietly "${CC:-gcc}" -O2 $COMMON_FLAGS $flags -o "$1" "$1.c" -lm -lpthread
		fi
	)
	: >"$folder/built-$recipe"
}

# run WORKLOAD VARIANT [ARGUMENT...]: measures one run.  Our profile goes to $work/profile,
# and the other tools' files to the folder of the build.
run () {
	local workload="$1" folder="$builds/$1-$2"

	shift 2
	if test "$workload" = x264
	then
		set -- sh -c "exec $app_run"
	else
		set -- "./$workload" "$@"
	fi
	PERFORATE_OUT=$work/profile measure --directory "$folder" "$@"
}
