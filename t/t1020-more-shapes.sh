#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='less common loop shapes, OpenMP, and generated loops'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"

for source in more-shapes.c more-shapes.f90
do
	test_expect_success "$source, under every strategy" '
		shapes_hold "-O0 -O2" "" "$LOOPS/$source"
	'
done

test_expect_success 'more-shapes.cc, under a strategy of each kind' '
	shapes_hold "-O0 -O2" "modulo,3/4 truncate-start,1/2 random,1/2" "$LOOPS/more-shapes.cc"
'

for threads in 1 3
do
	test_expect_success "OpenMP loops keep the same iterations on $threads threads" '
		(
			export OMP_NUM_THREADS=$threads OMP_WAIT_POLICY=passive FLAGS=-fopenmp &&
			shapes_hold -O2 "" "$LOOPS/openmp.c" "$LOOPS/openmp.f90"
		)
	'
done

test_expect_success 'a quick run of the fuzzer' '
	"$ROOT/t/fuzz/run.sh" "$PLUGIN" 7 2 >out &&
	grep "^200 loops in 2 programs; 0 programs failed" out
'

test_expect_success 'a loop that cannot change its bound has a trip count' '
	cat >bound.cc <<-\EOF &&
	#include <cmath>
	#include <cstdio>
	#include <vector>
	struct image { int width; float *pixels; };
	[[gnu::noipa]] static void copy(std::vector<double> &to, const std::vector<double> &from)
	{
		for (std::size_t i = 0; i < from.size(); i++)
			to[i] = std::sqrt(from[i] * from[i]);
	}
	[[gnu::noipa]] static void fill(image *picture)
	{
		for (int x = 0; x < picture->width; x++)
			picture->pixels[x] = 7;
	}
	int main()
	{
		std::vector<double> from = {1, 2, 3, 4, 5}, to(5);
		float pixels[3] = {};
		image picture = {3, pixels};
		copy(to, from);
		fill(&picture);
		std::printf("%g%g%g%g%g %g%g%g\n", to[0], to[1], to[2], to[3], to[4], pixels[0], pixels[1], pixels[2]);
	}
	EOF
	with_plugin "$CXX" -O2 -o bound bound.cc +loop=bound.cc:7,truncate-start +loop=bound.cc:12,truncate-end &&
	prints "00345 770" ./bound
'

test_done
