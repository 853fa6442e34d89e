#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='a plan changes one loop, and none of its namesakes'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-identity.sh
. "$ROOT/t/lib-identity.sh"

build () {
	case $(echo app.*) in
	*.cc) with_plugin "$CXX" -O2 -o app ./*.cc "$@" ;;
	*.f90) with_plugin "$FC" -O2 -o app app.f90 "$@" ;;
	*) with_plugin "$CC" -O2 -o app ./*.c "$@" ;;
	esac
}

# program FILE DECLARATIONS STATEMENTS
program () {
	printf '%s\n' '#include <stdio.h>' 'volatile int a, b;' "$2" 'int main(void) {' "$3" \
		'printf("%d %d\n", a, b); }' >"$1"
}

repeat='template <class F> void repeat(int n, F f) { for (int i = 0; i < n; i++) f(); }'
sweep='#define SWEEP(x, n) for (int i = 0; i < n; i++) x = x + 1;'
first='repeat(100, [] { a = a + 1; });'
second='repeat(300, [] { b = b + 1; });'

in_folder 'instances for two lambdas on one line' '
	program app.cc "$repeat" "$first $second" &&
	are_told_apart
'

in_folder 'a plan follows its lambda down the file, and does not pass to a new one' '
	program app.cc "$repeat" "$first" &&
	plan_from_profile 100 &&
	program app.cc "
		$repeat" "$first $second" &&
	applies "50 300" &&
	program app.cc "$repeat" "$second $first" &&
	is_ignored "100 300" "changed or gone"
'

in_folder 'instances for local classes, inside the arguments of a class' '
	program app.cc "template <class... F> struct Box {};
		template <class B> struct Runner { static void run(int n, volatile int &x) {
			for (int i = 0; i < n; i++) x = x + 1; } };" \
		"{ struct S {}; Runner<Box<S *>>::run(100, a); } { struct S {}; Runner<Box<S *>>::run(300, b); }" &&
	are_told_apart
'

in_folder 'instances for the anonymous namespaces of two files' '
	echo "$repeat" >repeat.h &&
	step="#include \"repeat.h\"
		namespace { struct Step { volatile int &x; void operator()() { x = x + 1; } }; }" &&
	echo "$step void other(volatile int &x) { repeat(300, Step{x}); }" >other.cc &&
	program app.cc "$step void other(volatile int &);" "repeat(100, Step{a}); other(b);" &&
	are_told_apart
'

in_folder 'overloads that one macro makes' '
	program app.cc "#define MAKE(T, x) void run(T n) { for (int i = 0; i < n; i++) x = x + 1; }
		MAKE(int, a) MAKE(long, b)" "run(100); run(300L);" &&
	are_told_apart
'

in_folder 'a function, and its namesake in a namespace' '
	program app.cc "#define MAKE(x) void run(int n) { for (int i = 0; i < n; i++) x = x + 1; }
		MAKE(a) namespace inner { MAKE(b) }" "run(100); inner::run(300);" &&
	are_told_apart
'

in_folder "an overload that moves into the other's place" '
	body="{ for (int i = 0; i < n; i++) x = x + 1; }" &&
	overloads="void run(volatile int &x, int  n) $body
void run(volatile int &x, long n) $body" &&
	program app.cc "$overloads" "run(a, 100); run(b, 300L);" &&
	plan_from_profile 300 &&
	program app.cc "
$overloads" "run(a, 100); run(b, 300L);" &&
	applies "100 150"
'

in_folder 'two uses of a macro on one line, even when they change places' '
	program app.c "$sweep" "SWEEP(a, 100) SWEEP(b, 300)" &&
	are_told_apart &&
	program app.c "$sweep" "SWEEP(b, 300) SWEEP(a, 100)" &&
	applies "100 150" -O0
'

in_folder "two loops of a macro that uses another's head twice" '
	program app.c "#define EACH(n) for (int i = 0; i < n; i++)
		#define BOTH EACH(100) a = a + 1; EACH(300) b = b + 1;" BOTH &&
	are_told_apart
'

in_folder 'static functions of one name, in two files that share a macro' '
	echo "$sweep" >sweep.h &&
	run="#include \"sweep.h\"
		static void run(volatile int *x, int n) { SWEEP(*x, n) }" &&
	echo "$run void other(volatile int *x) { run(x, 300); }" >other.c &&
	program app.c "$run void other(volatile int *);" "run(&a, 100); other(&b);" &&
	are_told_apart
'

# generated FIRST SECOND: two loops, both from line 4 of a template.
generated () {
	program app.c "" "$(printf '#line 4 "app.in"\nfor (int i = 0; i < %s; i++) %s++;\n' "$@")"
}

in_folder 'loops with one #line, even when they change places' '
	generated 100 a 300 b &&
	are_told_apart &&
	printf "\n\n\nfor (int i = 0; i < N; i++) X++;\n" >app.in &&
	are_told_apart &&
	generated 300 b 100 a &&
	applies "100 150"
'

in_folder 'internal procedures that two hosts include' '
	cat >run.inc <<-\EOF &&
	subroutine run()
	  integer :: i
	  do i = 1, n
	    x = x + 1
	  end do
	end subroutine
	EOF
	for host in one two
	do
		printf "%s\n" "subroutine $host(x, n)" "integer :: x, n" "call run()" contains \
			"include \"run.inc\"" "end subroutine" || return 1
	done >app.f90 &&
	printf "%s\n" "integer :: a = 0, b = 0" "call one(a, 100)" "call two(b, 300)" \
		"print \"(i0,1x,i0)\", a, b" end >>app.f90 &&
	are_told_apart
'

in_folder 'a record build records one of two namesakes' '
	program app.c "#define SUM(x, n) { double s = 0; for (int i = 0; i < n; i++) s += i; x = s; }" \
		"SUM(a, 100) SUM(b, 300)" &&
	plan_from_profile 100 &&
	build +mode=record &&
	PERFORATE_OUT=one PERFORATE_LOOPS=$(cut -f 1 entry) ./app &&
	PERFORATE_OUT=both PERFORATE_LOOPS=$(sed "s/~.*//" entry) ./app &&
	ls one >files && has_lines 1 files &&
	ls both >files && has_lines 2 files
'

# plan_for_group: the candidate that has no function in its name.
plan_for_group () {
	stages=$ROOT/scripts/lib/search &&
	build +mode=count &&
	profile ./app &&
	ONLY='' EXCLUDE='' awk -f "$stages/select.awk" table >selected &&
	mkdir tables &&
	sed "1i # input: 1" selected | TABLES=tables STAGES=$stages \
		awk -v groups=yes -f "$stages/tables.awk" -f "$stages/candidates.awk" &&
	awk -F '\t' 'NR > 1 && $2 !~ /@/ { print $2 FS $14 }' tables/loops.tsv >entry &&
	"$TOOL" plan write <entry >plan.conf
}

in_folder "a template's instances are planned together, without one that came later" '
	program app.cc "$repeat" "$first $second" &&
	plan_for_group &&
	applies "50 150" &&
	switches "50 150" &&
	program app.cc "$repeat" "$first $second repeat(8, [] { b = b + 1000; });" &&
	applies "50 8150"
'

in_folder "and so are a macro's uses, each of which is missed if it goes" '
	program app.c "$sweep" "SWEEP(a, 100) SWEEP(b, 300)" &&
	plan_for_group &&
	applies "50 150" &&
	applies "50 150" -save-temps &&
	program app.c "$sweep" "SWEEP(a, 100) SWEEP(b, 400)" &&
	build +plan=plan.conf +tally=tally 2>err &&
	grep "one of its loops has changed" tally &&
	grep "warning: perforate: .*changed or gone" err &&
	prints "50 400" ./app
'

in_folder '--only takes a name with a tag' '
	program app.c "$sweep" "SWEEP(a, 100) SWEEP(b, 300)" &&
	plan_from_profile 100 &&
	ONLY=$(cut -f 1 entry) EXCLUDE= awk -f "$ROOT/scripts/lib/search/select.awk" table >selected &&
	prints 100 awk -F "\t" "\$NF == \"yes\" { print \$5 }" selected
'

in_folder 'a released plan, whose shapes have no members, changes the loops that it did then' '
	cp "$FIXTURES"/released-plan/* . &&
	applies "$(cat output)" &&
	applies "$(cat output)" -save-temps
'

test_done
