# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 source-path=SCRIPTDIR/../../..
#
# Builds, each in its own copy of the source, $work/builds/KIND:
#
#	plain			without the plugin
#	profile, count,		in the plugin's mode of that name
#	switch, record
#	switch-DIGEST		a switch build with other values of the options that change builds
#	apply			with a plan; a new plan recompiles only what it changes
#	filled			likewise, and with a pattern in each new local variable
#	patched			without the plugin, for a patch
#	final			with a plan, from scratch, as the user will build it
#
# KNOBS, here and elsewhere, is sorted lines of KNOB<TAB>SHAPE<TAB>UNITS or NAME=VALUE<TAB>option.
# With a line NAME<TAB>patch, the build has that patch in place of a plan.
# The file KIND.knobs holds those of a finished build, and is absent during one.  KIND.options is
# the command that sets the options for the build and its runs.  What a build writes beyond its
# copy, as "make install" does, goes to KIND.outside, where its runs see it.

. "$root/scripts/lib/trial/confine.sh"

# What a switch build can switch, besides the skipping of iterations.
switched_kinds=''

install_compilers () {
	case $tool in
	*[:\;]*) refuse "no library can be loaded from ${tool%/*}, which has a colon or semicolon in its path" ;;
	esac
	choose_barrier
	mkdir -p "$work/builds"
}

# Everything that decides what a build makes.
digest_program () {
	local source

	source=$(digest_tree "$work/source")
	digest "$source" "$(digest_command "$app_configure")" "$(digest_command "$app_build")" \
		"$(sha256sum <"$plugin")" "$("$tool" --version)" "$(gcc --version 2>&1)" "$(uname -m)" \
		"$(sha256sum <"$tool")" "$(build_settings "$work/source")" "$(set_options '')" "$switched_kinds"
}

# source_root KIND: the folder from which loops are named
source_root () {
	readlink -f "$work/builds/$1/$app_root"
}

# A configured tree remembers where it was, and would go on building there.
relocate_tree () {
	local tree="$1" path file

	source_paths | while IFS= read -r path
	do
		grep -rlIF -e "${path%% *}" "$tree" | while IFS= read -r file
		do
			FROM=$path TO=$tree run_awk trial/relocate <"$file" >"$tree.relocated"
			touch -r "$file" "$tree.relocated"
			chmod --reference="$file" "$tree.relocated"
			mv "$tree.relocated" "$file"
		done
	done
}

# Objects that came with the tree must look older than their sources.
outdate_objects () {
	touch -d '2 seconds ago' "$1.time"
	find "$1" -type f -newer "$1.time" -exec touch -r "$1.time" {} +
	find "$1" -type f \( -iname '*.[cf]' -o -name '*.cc' -o -iname '*.c[px+][px+]' \
		-o -iname '*.f[0-9][0-9]' -o -iname '*.for' \) -exec touch {} +
}

# keep_patch OPTIONS <DIFF: prints its line for KNOBS
keep_patch () {
	local name

	mkdir -p "$work/patches"
	cat >"$work/patches/new"
	name=$(digest "$1" "$(sha256sum <"$work/patches/new")")
	mv "$work/patches/new" "$work/patches/$name"
	echo "$1" >"$work/patches/$name.options"
	printf '%s\tpatch\n' "$name"
}

# patch_in KNOBS: its name, or nothing
patch_in () {
	case $1$newline in
	*"${tab}patch$newline"*) printf '%s\n' "$1" | sed -n "s/${tab}patch\$//p" ;;
	esac
}

# apply_patch KNOBS TREE [OPTION]
apply_patch () {
	local name

	name=$(patch_in "$1")
	# shellcheck disable=SC2046 # a word for each option
	test -z "$name" || patch --force --no-backup-if-mismatch $(cat "$work/patches/$name.options") \
		-d "$2" ${3:+"$3"} <"$work/patches/$name"
}

# take_patch FILE: likewise, with the options by which it applies to the source.  Git's diffs have
# a folder before each name and others may not, and a source may have CRLF itself.
take_patch () {
	local options line

	test -r "$1" || refuse "the patch '$1' cannot be read"
	for options in -p0 '-p0 --binary' '-p1 --binary' -p1
	do
		line=$(sed "1s/^$(printf '\357\273\277')//" <"$1" | keep_patch "$options")
		if apply_patch "$line" "$work/source" --dry-run >"$logs/patch.log" 2>&1 &&
			grep -q '^checking file' "$logs/patch.log"
		then
			printf '%s\n' "$line"
			return
		fi
	done
	die_with_log "$logs/patch.log" "$1 is no patch that applies to the source of $app_name"
}

# run_build_command KIND WHAT COMMAND [COMPILE_AS_KIND]: libperf/hook/hook.c says how it reaches GCC
run_build_command () {
	local tree="$work/builds/$1" log="$logs/build-$1.log" result

	printf '$ %s\n' "$3" >>"$log"
	mkdir -p "$tree.tmp"
	result=$(confined "$work/builds" "$tree.outside" --directory "$tree" --stdout "$log" \
		--stderr "$log" env JOBS="$jobs" CCACHE_DISABLE=1 TMPDIR="$tree.tmp" \
		LD_PRELOAD="${LD_PRELOAD:+$LD_PRELOAD:}perforate-hook.so" \
		LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}${tool%/*}" \
		PERFORATE_BUILD_HOOK="${tool%/*}" PERFORATE_BUILD_LIBRARIES="${LD_LIBRARY_PATH-}" \
		PERFORATE_BUILD_WRAPPER="$lib/trial/compiler.sh" PERFORATE_OUT="$tree.profiles" \
		PERFORATE_BUILD_KIND="${4:-$1}" PERFORATE_BUILD_PLUGIN="$plugin" \
		PERFORATE_BUILD_PLAN="$tree.plan" PERFORATE_BUILD_ARGUMENTS="$tree.arguments" \
		PERFORATE_BUILD_SWITCHED="$switched_kinds" PERFORATE_BUILD_DRIVER="$tree.driver" \
		sh -c "$(cat "$tree.options")$3")
	rmdir "$tree.outside" 2>/dev/null || :
	ended_well "$result" && return
	explain_barrier "$log"
	die_with_log "$log" "$2 ($1) failed: $(describe_ending "$result")"
}

# build_from_scratch KIND KNOBS
build_from_scratch () {
	local tree="$work/builds/$1" began

	began=$(date +%s)
	say "building $(program_name) ($1)"
	"$tool" remove "$tree" "$tree.arguments" "$tree.driver" "$tree.tally" "$tree.edits" "$tree.profiles" \
		"$tree.outside" "$tree.tmp" "$logs/build-$1.log"
	"$tool" mirror "$work/source" "$tree"
	apply_patch "$2" "$tree" >>"$logs/build-$1.log" 2>&1 ||
		die_with_log "$logs/build-$1.log" "error: the patch does not apply"
	relocate_tree "$tree"
	outdate_objects "$tree"
	test -z "$app_configure" || run_build_command "$1" configuring "$app_configure"
	run_build_command "$1" "the build" "$app_build"
	test -s "$tree.arguments" || die_with_log "$logs/build-$1.log" \
		"the plugin never ran: the build compiled nothing with GCC, or left that to a container or a server"
	echo $(($(date +%s) - began)) >"$tree.seconds"
	test "$1" != plain ||
		(cd "$tree" && "$(sed 1q "$tree.driver")" --version) | sed 1q >"$work/builds/compiler"
}

# rebuild_units KIND UNITS [COMPILE_AS_KIND]
rebuild_units () {
	local tree unit

	tree=$(source_root "$1")
	: >"$work/builds/$1.arguments"
	printf '%s\n' "$2" | while IFS= read -r unit
	do
		case $unit in
		/* | ../*) ;;
		*) touch -c "$tree/${unit%/}" ;;
		esac
	done
	run_build_command "$1" "the build" "$app_build" "${3-}"
}

# compiled_all KIND UNITS: not every build system goes by the times of files.  A name with a "/"
# after it is a file that units include.
compiled_all () {
	! printf '%s\n' "$2" | sed '/\/$/d; s,.*/,,' |
		grep -qvxF -e "$(sed 's,.*/,,' "$work/builds/$1.arguments" | sort -u)"
}

# is_built KIND KNOBS
is_built () {
	local built

	built=$(print_lines "$work/builds/$1.knobs" 2>/dev/null) && test "$built" = "$2"
}

# units_of <KNOBS: a plan file does not name them, so its knobs have just their own files
units_of () {
	without_options | awk -F "$tab" 'NF && $2 != "patch" { sub(/:[0-9]+([:@,].*)?$/, "", $1); print $3 != "" ? $3 : $1 }' |
		tr '|' '\n' | sort -u
}

# update_build KIND KNOBS
update_build () {
	local kind="$1" knobs="$2" tree="$work/builds/$1" changed units='' is_reused=no

	if test -f "$tree.knobs"
	then
		! is_built "$kind" "$knobs" || return 0
		case $kind/$(patch_in "$knobs$newline$(cat "$tree.knobs")") in
		apply/ | filled/) is_reused=yes ;;
		profile/*) grep -q . "$tree.knobs" || is_reused=yes ;;
		esac
		changed=$(printf '%s\n' "$knobs" | sort - "$tree.knobs" | uniq -u)
		units=$(printf '%s\n' "$changed" | units_of)
		test -z "$(build_options_in "$changed")" || is_reused=no
		rm "$tree.knobs"
	fi
	{ test -n "$(patch_in "$knobs")" || printf '%s\n' "$knobs" | cut -f 1,2; } | "$tool" plan write >"$tree.plan"

	# Dependency files list the plan, and a new one would have every unit compiled again.
	touch -t 200001010000 "$tree.plan"
	set_options "$knobs" >"$tree.options"
	test $is_reused = no || apply_patch "$knobs" "$tree" >>"$logs/build-$kind.log" 2>&1 || is_reused=no
	if test $is_reused = yes && test -n "$units"
	then
		rebuild_units "$kind" "$units"
		compiled_all "$kind" "$units" || is_reused=no
	fi
	test $is_reused = yes || build_from_scratch "$kind" "$knobs"
	printf '%s\n' "$knobs" >"$tree.knobs.partial"
	mv "$tree.knobs.partial" "$tree.knobs"
}

# convert_build KIND OTHER_KIND KNOBS: the units of those loops, and of its plan, become the other
# kind's.  That spares a build from scratch, and leaves a tree that the next need_build starts anew.
# Prints "yes" if it worked.
convert_build () {
	local tree="$work/builds/$1" units

	test -f "$tree.knobs" && test -z "$(build_options_in "$(cat "$tree.knobs")")" || return 0
	set_options '' >"$tree.options"
	units=$(printf '%s\n' "$3" | cat - "$tree.knobs" | units_of)
	rm "$tree.knobs"
	rebuild_units "$1" "$units" "$2"
	! compiled_all "$1" "$units" || echo yes
}

# need_build KIND [KNOBS]: workers that need the same build wait for the first of them
need_build () {
	! is_built "$1" "${2-}" || return 0
	(
		flock 7
		update_build "$1" "${2-}"
	) 7>"$work/builds/$1.lock"
}
