# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2034 # other files use its variables
#
# A private PARSEC, which the search copies for each build:
#
#	bin/, config/, pkgs/	the suite's own, with our configuration, and only these packages:
#				the benchmark's source, and its libraries ready built
#	config/perforate-system	the libraries that come from the system instead
#	perforate-package	for parsec-build: the benchmark's path, and the platform
#	program			a link to where its binary will be
#	compiled		a link to where its sources will be compiled

# need_bare_path PATH: PARSEC's scripts and Makefiles quote nothing
need_bare_path () {
	case $1 in
	*[\ \"\'\\\$\&\(\)\*\;\<\>\?\[\]\`\|\#:,=%]*)
		refuse "PARSEC cannot build under '$1', since the path has a blank or punctuation;" \
			"choose another $2"
		;;
	esac
}

# copy_frame TREE: all but the packages
copy_frame () {
	mkdir -p "$1/bin" "$1/log"
	: >"$1/.parsec_uniquefile"
	test ! -f "$suite/version" || "$tool" mirror "$suite/version" "$1/version"
	"$tool" mirror "$suite/bin/parsecmgmt" "$1/bin/parsecmgmt"
	"$tool" mirror "$suite/config" "$1/config"
	cp "$here/config/global.bldconf" "$1/config/$CONFIGURATION.bldconf"
	cp "$here/config/package.bldconf" "$1/config/perforate-package.sh"
	: >"$1/config/perforate-system"
}

# copy_settings PACKAGE TREE
copy_settings () {
	local path

	path=$(package_path "$1")
	mkdir -p "$2/$path"
	"$tool" mirror "$suite/$path/parsec" "$2/$path/parsec"
	cat >"$2/$path/parsec/$CONFIGURATION.bldconf" <<-EOF
	. "\$PARSECDIR/$path/parsec/gcc-serial.bldconf"
	perforate_package=$1
	. "\$PARSECDIR/config/perforate-package.sh"
	EOF
}

# copy_package PACKAGE TREE.  A checkout's times would have make run an old automake, and many
# checkouts have lost the execute bits of their scripts.
copy_package () {
	local path

	path=$(package_path "$1")
	copy_settings "$1" "$2"
	"$tool" mirror --skip .git --skip .svn "$suite/$path/src" "$2/$path/src"
	find "$2/$path/src" -type f -exec touch -d 2009-01-01 {} +
	find "$2/$path/src" -type f -name configure -exec chmod u+x {} +
	grep -rlIZ '^#!' "$2/$path/src" | xargs -0r chmod u+x
}

libraries_cache () {
	readlink -m -- "${XDG_CACHE_HOME:-${HOME:?}/.cache}/perforate/parsec"
}

# libraries_folder LIBRARY...: in the cache, and named by all that goes into them
libraries_folder () {
	local cache library folder digests=''

	for library
	do
		digests=$digests$library
		has_source "$library" || continue
		for folder in src parsec
		do
			digests=$digests$(digest_tree "$suite/$(package_path "$library")/$folder")
		done
	done
	cache=$(make_directory "$(libraries_cache)")
	printf '%s\n' "$cache/$(digest "$digests" "$(digest_tree "$suite/config")" "$PLATFORM" \
		"$(digest_tree "$here/config")" "$(${CC:-gcc} --version)" "${CFLAGS-}" "${CXXFLAGS-}")"
}

# build_library FOLDER LOG OWNER LIBRARY: in place, since it remembers its path
build_library () {
	local result

	say "building PARSEC's $4, which later searches will reuse"
	copy_package "$4" "$1"
	result=$("$tool" run --owner "$3" --directory "$1" --stdout "$2" --stderr "$2" \
		env PARSECDIR="$1" PARSECPLAT="$SYSTEM" \
		bash bin/parsecmgmt -a build -c "$CONFIGURATION" -p "$4")
	! ended_well "$result" || return 0
	is_own_status "$result" || die_with_log "$2" "building PARSEC's $4 failed: $(describe_ending "$result")"
	system_has "$4" || die_with_log "$2" "building PARSEC's $4 failed$(system_advice "$4")"
	"$tool" remove "$1/$(package_path "$4")"
	echo "$4" >>"$1/config/perforate-system"
}

# build_libraries FOLDER LOG OWNER LIBRARY...
build_libraries () {
	local folder="$1" log="$2" owner="$3" library

	shift 3
	test ! -f "$folder/built" || return 0
	"$tool" remove "$folder" "$log"
	copy_frame "$folder"
	for library
	do
		if has_source "$library"
		then
			build_library "$folder" "$log" "$owner" "$library"
		else
			echo "$library" >>"$folder/config/perforate-system"
		fi
	done
	replace_file "$folder/built" "$*"
}

# add_libraries TREE LOG OWNER LIBRARY...: parsecmgmt finds them installed, so no plugin sees them
add_libraries () {
	local tree="$1" log="$2" owner="$3" folder library path

	shift 3
	folder=$(libraries_folder "$@")
	(
		flock 8
		build_libraries "$folder" "$log" "$owner" "$@"
	) 8>"$folder.lock"
	cp "$folder/config/perforate-system" "$tree/config/"
	for library
	do
		if grep -qxF -e "$library" "$tree/config/perforate-system"
		then
			say "PARSEC's $library is missing or does not build, so the system's is used"
			continue
		fi
		path=$(package_path "$library")
		copy_settings "$library" "$tree"
		"$tool" mirror --skip share --skip man --skip info "$folder/$path/inst" "$tree/$path/inst"

		# It has a date, which is nothing that a trial depends on.
		echo "Built in $folder" >"$tree/$path/inst/$PLATFORM/build-info"
	done
}

# make_private_suite NAME TREE LOG OWNER
make_private_suite () {
	local name="$1" tree="$2" path libraries compiled=src

	need_bare_path "$tree" --out
	path=$(package_path "$name")
	copy_frame "$tree"
	copy_package "$name" "$tree"
	libraries=$(libraries_of "$name")
	# shellcheck disable=SC2086 # names of packages
	test -z "$libraries" || add_libraries "$tree" "$3" "$4" $libraries

	# The last line makes trials depend on the harness.
	printf '%s\n' "$path" "$SYSTEM" "$CONFIGURATION" "$(digest_tree "$here")" >"$tree/perforate-package"
	test "$(build_setting "$name" build_inplace)" != TRUE || compiled=obj/$PLATFORM
	ln -s "$path/$compiled" "$tree/compiled"
	ln -s "$path/inst/$PLATFORM/bin/$name" "$tree/program"
}
