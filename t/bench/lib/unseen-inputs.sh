# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash
#
# Inputs for unseen.sh: filmed, drawn and rendered video, stills of other video, music, and files of many types.

PACKAGES='fillets-ng-data gem-doc openboard-common planetblupi-common python-kivy-examples python3-imageio renpy-demo'
CLIP_PACKAGES='golang-github-gabriel-vasile-mimetype-dev lebiniou-data planetblupi-common tupi-data'

# Each is FILE:SECOND.
CLIPS='example.avi:2 flv.flv:1 flv.flv:4 mkv.mkv:1 mp4.mp4:0 ogg.ogv:3
lebiniou-2021-06-10_12-17-47.mp4:2 lebiniou-2021-06-10_12-19-53.mp4:2 lebiniou-2021-06-10_12-23-40.mp4:2
lebiniou-2021-06-10_12-27-01.mp4:2 lebiniou-2021-06-10_12-28-28.mp4:2 lebiniou-2021-06-10_12-34-46.mp4:2
lebiniou-2021-06-10_12-35-23.mp4:2 play101.mkv:2 play107.mkv:2 play108.mkv:2 play113.mkv:2 play116.mkv:2
play119.mkv:2 play124.mkv:2'

STILLS='alea.mpg:0 anim-1.mov:0 cityCC0.mpg:0 cityCC0.mpg:5 cockatoo.mp4:0 cockatoo.mp4:5 cockatoo.mp4:10 history2.mkv:4
homer.avi:0 intro.mpg:10 intro.mpg:40 oa4_launch.webm:1 oa4_launch.webm:5 play103.mkv:3 play110.mkv:3 realshort.mp4:0
play105.mkv:3 play118.mkv:3 win005.mkv:5 win129.mkv:5'

SOUNDS='intro.mpg:10 kufrik.ogg:0 menu.ogg:0 play103.mkv:0 renpyallstars.ogg:5 rybky01.ogg:5 rybky02.ogg:5 rybky03.ogg:5
rybky04.ogg:5 rybky05.ogg:5 rybky06.ogg:5 rybky07.ogg:5 rybky09.ogg:5 rybky14.ogg:5 sunflower-slow-drag.ogg:10
sunflower-slow-drag.ogg:100 tower_clock.ogg:0 wannaworktogether.mp4:20 wannaworktogether.mp4:100 win005.mkv:0'

TYPES='TIF avi blp css gif html jpg js lua mov obj pd pdf png py qm rpy svg txt wav'

# fetch_packages PACKAGES: into $packages
fetch_packages () {
	local package

	packages=$work/packages.$(digest "$1")
	test ! -d "$packages" || return 0
	mkdir "$packages"
	for package in $1
	do
		quietly "$root/scripts/helpers/debian-fetch" binary "$package" "$packages/$package"
	done
}

# largest PATTERN: of the packages' files of that name
largest () {
	find "$packages" -type f -name "$1" -printf '%s %p\n' | sort -k 1,1nr -k 2 | sed 's/^[0-9]* //; q'
}

# excerpts LIST DIRECTORY SUFFIX FFMPEG_OPTION...
excerpts () {
	local list="$1" directory="$2" suffix="$3" entry

	shift 3
	for entry in $list
	do
		quietly ffmpeg -nostdin -i "$(largest "${entry%:*}")" -ss "${entry#*:}" "$@" \
			"$directory/${entry%.*}-${entry#*:}.$suffix"
	done
}

inputs_for_x264 () {
	fetch_packages "$CLIP_PACKAGES"
	excerpts "$CLIPS" "$1" y4m -an -vsync passthrough -frames:v 20 -vf scale=352:288,setsar=1,format=yuv420p
}

inputs_for_webp () {
	fetch_packages "$PACKAGES"
	excerpts "$STILLS" "$1" ppm -frames:v 1
}

inputs_for_flac () {
	fetch_packages "$PACKAGES"
	excerpts "$SOUNDS" "$1" wav -vn -t 10 -c:a pcm_s16le -map_metadata -1 -bitexact
}

inputs_for_zopfli () {
	local type

	fetch_packages "$PACKAGES"
	for type in $TYPES
	do
		head -c 50000 "$(largest "*.$type")" >"$1/largest.$type"
	done
}
