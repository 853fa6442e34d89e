# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=sh
#
# For each package: how it builds, its own tests, and a typical run.

# Text and machine code that any Debian system has.
sample_data () {
	cat /usr/share/common-licenses/* /usr/include/*.h "$(command -v bash)"
}

libdeflate_build () {
	make -j"$jobs" all test_programs
}

libdeflate_check () {
	make check
}

libdeflate_run () {
	sample_data >sample
	./gzip -9 <sample >packed
	./gzip -d <packed >unpacked
	cmp sample unpacked
}

lz4_build () {
	make -j"$jobs" -C lib liblz4.a
	make -j"$jobs" -C programs lz4
}

lz4_check () {
	make -C tests test-lz4-basic test-lz4-dict test-lz4-multiple
}

lz4_run () {
	sample_data >sample
	programs/lz4 -9 <sample >packed
	programs/lz4 -d <packed >unpacked
	cmp sample unpacked
}

fribidi_build () {
	CC=${CC:-gcc} meson setup --buildtype=plain -Ddocs=false built
	ninja -C built
}

fribidi_check () {
	meson test -C built --timeout-multiplier 10
}

fribidi_run () {
	for _ in $(seq 300)
	do
		cat test/test_UTF-8_persian.input
	done | built/bin/fribidi >/dev/null
}

muparser_build () {
	cmake -B built -DCMAKE_BUILD_TYPE=None -DENABLE_SAMPLES=OFF
	cmake --build built -j "$jobs"
}

muparser_check () {
	(cd built && ctest --output-on-failure --no-tests=error)
}

muparser_run () {
	built/t_ParserTest
}

minpack_build () {
	chmod +x configure
	./configure --disable-shared
	make -j"$jobs"
}

# The test drivers print their results, which must be those of a plain build.
# One of them reads an array that it never set.
# Vectorised, a driver would call another exp(), which rounds differently.
minpack_check () {
	for driver in 15:21 16:21 17:22 18:22 19:22 20:23
	do
		cp "ex/file${driver%:*}" driver.for
		gfortran -O2 -fno-tree-vectorize -finit-local-zero -w -o plain driver.for ./*.f
		# shellcheck disable=SC2086 # a list of flags
		gfortran $FFLAGS -fno-tree-vectorize -finit-local-zero -w -o "driver${driver%:*}" \
			driver.for .libs/libminpack.a
		./plain <"ex/file${driver#*:}" >expected
		"./driver${driver%:*}" <"ex/file${driver#*:}" | cmp expected -
	done
}

minpack_run () {
	./driver15 <ex/file21
	./driver17 <ex/file22
}

lame_build () {
	./configure --disable-shared --disable-decoder
	make -j"$jobs"
}

# Its own test tolerates any difference, so the output is also held against a plain build's.
lame_check () {
	make test
	test -d ../lame-plain || (cp -pR ../lame ../lame-plain && cd ../lame-plain && CFLAGS=-O2 lame_build)
	../lame-plain/frontend/lame testcase.wav expected.mp3
	frontend/lame testcase.wav actual.mp3
	cmp expected.mp3 actual.mp3
}

lame_run () {
	for _ in $(seq 30)
	do
		tail -c +45 testcase.wav
	done | frontend/lame -r - run.mp3
}

libjpeg_turbo_build () {
	cmake -B built -DCMAKE_BUILD_TYPE=None -DWITH_SIMD=OFF -DWITH_TURBOJPEG=OFF -DENABLE_STATIC=OFF
	cmake --build built -j "$jobs"
}

libjpeg_turbo_check () {
	(cd built && ctest --output-on-failure --no-tests=error)
}

libjpeg_turbo_run () {
	built/djpeg -scale 2/1 testimages/testorig.jpg | built/cjpeg | built/djpeg -scale 2/1 >large.ppm
	built/cjpeg -progressive -outfile large.jpg large.ppm
	built/djpeg -outfile large.ppm large.jpg
}
