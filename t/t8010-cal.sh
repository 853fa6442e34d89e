#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=dash disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='the language of passports: values, matching, order, conflicts and limits'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-plugin.sh
. "$ROOT/t/lib-plugin.sh"
# shellcheck source=lib-passport.sh
. "$ROOT/t/lib-passport.sh"

# synthesis STATEMENTS: into s.cal
synthesis () {
	printf 'synthesis S : observation.(m), request.(q) =\n%s;\n' "$1" >s.cal
}

# derives STATEMENTS TERMS: those labelled R, on one line
derives () {
	synthesis "$1" &&
	passport eval s.cal >out &&
	prints "$2" sh -c 'grep -e "^(R[,)]" -e "^// case" out | paste -s -d " " -'
}

# is_value EXPRESSION TEXT: and that text reads back as the same
is_value () {
	derives "(R,$1) in \$m" "(R,$2)" &&
	derives "(R,$2) in \$m" "(R,$2)"
}

# fails PATTERN STATEMENTS
fails () {
	synthesis "$2" &&
	refused "$1" eval s.cal
}

# hits PATTERN: s.cal is refused quickly, and in little memory
hits () {
	(ulimit -v 1000000 && ulimit -t 30 && refused "$1" eval s.cal)
}

test_expect_success 'numbers are exact' '
	is_value 0.04 1/25 &&
	is_value "1/3+1/6-2*3^2" -35/2 &&
	is_value "-2^2- -1" -3 &&
	is_value "16^1.25+(1/4)^0.5+0^0.3" 65/2 &&
	is_value "2^0.5*1000000" 1414213 &&
	is_value "(10^8)^4*0.1" 10000000000000000000000000000000 &&
	is_value "min(1/2,1/3)+max(2,3)+0^0" 13/3
'

test_expect_success 'log2 rounds down to a multiple of 1/1024' '
	is_value "log2(1024)" 10 &&
	is_value "log2(3)" 1623/1024 &&
	is_value "log2(1/3)" -203/128 &&
	is_value "log2(1/8)" -3
'

test_expect_success 'unknowns give polynomials, the highest degree first' '
	is_value "(?n+1)^2-1" "?n^2+2*?n" &&
	is_value "?n^0.3+(2*?n)^0.9+?n+?n^1.5" "?n*(?n^0.5)+?n+((2*?n)^0.9)+(?n^0.3)" &&
	is_value "(?b-?a)*(?a+?b)*3/4" "-3*?a^2/4+3*?b^2/4" &&
	is_value "?n+?n*log2(?n)" "?n*log2(?n)+?n" &&
	is_value "?n-?n+min(?n,?n+1)-?n" 0 &&
	is_value "max(?n,2)-max(2,?n)" 0 &&
	is_value "2/(?n+1)+?m/?n^2" "?m/(?n^2)+2/(?n+1)" &&
	synthesis "(R,?n*?m) in \$m" &&
	prints "(R,3*?m/2)" passport eval --set n=1.5 s.cal &&
	refused "no passport has the unknown ?k" eval --set k=1 s.cal &&
	refused "needs a number such as" eval --set n=1,5 s.cal
'

test_expect_success 'sets hold no duplicates, and print sorted bytewise' '
	is_value "{(b),(A,10),(A,9),(b)} union {(B,\"x\\\"\\n\")}" "{(A,10),(A,9),(B,\"x\\\"\\n\"),(b)}"
'

test_expect_success 'patterns bind from left to right' '
	facts="{(E,1,2),(E,2,3),(E,3,3),(E,4),(F,(G,5),{(H,6)})} subset \$m" &&
	derives "$facts (E,\$a,\$b) in \$m, (E,\$b,\$c) in \$m, \$a != \$c => (R,\$a,\$c) in \$m" "(R,1,3) (R,2,3)" &&
	derives "$facts (E,\$a,\$a) in \$m => (R,\$a) in \$m" "(R,3)" &&
	derives "$facts (E,\$a,\$a+1) in \$m and let \$d := 2*\$a => (R,\$d) in \$m" "(R,2) (R,4)" &&
	derives "$facts (E,_) in \$m => (R) in \$m" "(R)" &&
	derives "$facts provided (F,(G,\$g),\$s) in \$m use (H,\$h) in \$s => (R,\$g*\$h) in \$m end" "(R,30)" &&
	derives "$facts (R,{(E,\$a,*) in \$m | \$a > 1}) in \$m" "(R,{(E,2,3),(E,3,3)})" &&
	derives "$facts {(E,4),(E,1,2)} subset \$m => (R,yes) in \$m {(E,5)} subset \$m => (R,no) in \$m" "(R,yes)"
'

test_expect_success 'reductions, also of nothing' '
	for pair in +:9:0 "*:24:1" min:2: max:4: Count:3:0
	do
		operation=${pair%%:*} && pair=${pair#*:} &&
		rule="(CALReduce,$operation,(V),1,\$r) in \$m => (R,\$r) in \$m" &&
		derives "$rule {(V,a,2),(V,b,3),(V,c,4),(W,d,9)} subset \$m" "(R,${pair%:*})" &&
		empty=${pair#*:} &&
		derives "$rule" "${empty:+(R,$empty)}" || return 1
	done
'

test_expect_success 'writers come before readers, and cycles repeat until nothing is added' '
	derives "(CALReduce,Count,(Path),0,\$n) in \$m => (R,\$n) in \$m
		(Path,\$a,\$b) in \$m, (Edge,\$b,\$c) in \$m => (Path,\$a,\$c) in \$m
		(Edge,\$a,\$b) in \$m => (Path,\$a,\$b) in \$m
		\$q subset \$m
		{(Edge,1,2),(Edge,2,3),(Edge,3,4),(Edge,4,1)} subset \$q" "(R,16)" &&
	prints 4 sh -c "\"$ROOT/scripts/passport.sh\" eval --role request s.cal | wc -l"
'

test_expect_success 'a cycle through what must be complete is an error' '
	fails "s.cal:2:1: a cycle goes through a CALReduce" "(CALReduce,+,(A),0,\$r) in \$m => (A,\$r) in \$m" &&
	fails "a cycle goes through a comprehension" "{(A,*) in \$m} subset \$q \$q subset \$m" &&
	fails "a cycle goes through a subset test" "{(A)} subset \$m => (A) in \$m" &&
	synthesis "(Predicted,Loss,\$x) in \$m => (Input,again,1,{}) in \$m" &&
	refused "a cycle goes through the network" check "$CAL/pipeline.cal" s.cal
'

test_expect_success 'a symbolic comparison gives each case that can arise' '
	derives "?n > 5 => (R,big) in \$m  2*?n <= 10 => (R,small) in \$m  ?n > 4 => (R,4) in \$m" \
		"// case ?n>5 (R,4) (R,big) // case ?n<=5 and ?n>4 (R,4) (R,small) // case ?n<=5 and ?n<=4 (R,small)" &&
	derives "{(A,1,x),(A,2,y)} subset \$m (A,?n,\$v) in \$m => (R,\$v) in \$m" \
		"// case ?n=1 (R,x) // case ?n!=1 and ?n=2 (R,y) // case ?n!=1 and ?n!=2" &&
	derives "{(A,?n),(A,7)} subset \$q (A,3) in \$q => (R) in \$m" "// case ?n=3 (R) // case ?n!=3" &&
	derives "{(A,?n)} = {(A,5)} => (R) in \$m" "// case ?n=5 (R) // case ?n!=5" &&
	fails "division by zero" "?n < 1 => (R,1) in \$m ?n >= 1 => (R,1/0) in \$m" &&
	test_must_be_empty out
'

test_expect_success 'mistakes are named, with their line and column' '
	fails "s.cal:2:4: \$x is not bound here" "(R,\$x) in \$m" &&
	fails "s.cal:2:18: \$x is already bound" "let \$x := 1, let \$x := 2 => 1 = 1" &&
	fails "let is allowed only in a guard" "let \$x := 1" &&
	fails "wildcard is allowed only" "(R,*) in \$m" &&
	fails "s.cal:2:6: division by zero" "(R,1/0) in \$m" &&
	fails "type mismatch: Float is not a number" "let \$t := Float => (R,\$t+1) in \$m" &&
	fails "type mismatch: 1 is not a set" "1 subset \$m" &&
	fails "type mismatch: 1 is not a tuple" "1 in \$m" &&
	fails "exponent must be from 0 to 8" "(R,2^9) in \$m" &&
	fails "with at most two decimals" "(R,2^0.125) in \$m" &&
	fails "a fractional power of -4" "(R,(-4)^0.5) in \$m" &&
	fails "only in an actor" "(R,\$\$T0) in \$m" &&
	fails "s.cal:2:7: syntax error, unexpected .;." "(R) in;" &&
	fails "string is not closed" "(R,\"a) in \$m" &&
	fails "straight quotes" "(R,“a”) in \$m" &&
	echo "box B : input.(i) -> output.(o) = (A) in \$i;" >b.cal &&
	refused "b.cal:1:42: \$i is a left port" check b.cal &&
	echo "box B : inputs.(i) = ;" >b.cal &&
	refused "no port .inputs. belongs here" check b.cal &&
	echo "box B : input.(i) = ; net N = B .. (B | C);" >b.cal &&
	refused "the box B comes twice in the net N" check b.cal &&
	echo "net N = M; net M = N;" >b.cal &&
	refused "M is neither a box nor an earlier net" check b.cal &&
	echo "// perforate-passport 2" >b.cal &&
	refused "b.cal:1:1: this file has format 2" check b.cal &&
	refused "nothing.cal" check nothing.cal
'

test_expect_success 'contradictions and violations give both origins' '
	synthesis "{(Size,0,1),(Size,1,2),(Type,Byte)} subset \$m
(Size,1,3) in \$m
(Limit,1) in \$q
(Size,1,\$n) in \$m, (Limit,\$most) in \$q => \$n <= \$most" &&
	test_expect_code 1 passport check s.cal 2>err &&
	cat >expect <<-\EOF &&
	s.cal:3:1: contradiction: (Size,1,3) is a second value of a single-valued property
	s.cal:2:13: note: the first is (Size,1,2)
	s.cal:5:43: violated: $n<=$most is false, with 2 and 1
	s.cal:2:13: note: this rests on (Size,1,2)
	s.cal:4:1: note: this rests on (Limit,1)
	EOF
	test_cmp expect err
'

test_expect_success 'a file reads the same however it was saved, and with either spelling' '
	passport eval --place NR=Many "$CAL/denoise.cal" >expect &&
	sed "s/→/->/; s/∈/in/g; s/∧/and/; s/×/*/; s/∪/union/; s/⊆/subset/; s/⇒/=>/; s/≤/<=/" \
		"$CAL/denoise.cal" >plain.cal &&
	! LC_ALL=C grep "[^ -~]" plain.cal &&
	mkdir "é dir" &&
	{ printf "\357\273\277" && sed "s/$/ \r/" "$CAL/denoise.cal"; } >"é dir/dos file.cal" &&
	iconv -f UTF-8 -t UTF-16 "$CAL/denoise.cal" >wide.cal &&
	printf %s "$(sed "s/→/↦/; s/⊆/⊂/" "$CAL/denoise.cal") // no newline" >other.cal &&
	for file in plain.cal "é dir/dos file.cal" wide.cal other.cal
	do
		passport eval --place NR=Many "$file" >actual &&
		test_cmp expect actual || return 1
	done &&
	derives "1 ≠ 2 ∧ 2 ≥ 2 ⇒ (R) ∈ \$m" "(R)"
'

test_expect_success 'the limits on rounds, tuples and attempts' '
	derives "(R,0) in \$q (R,\$n) in \$q, \$n < 990 => (R,\$n+1) in \$q  (R,990) in \$q => (R) in \$m" "(R)" &&
	synthesis "(N,0) in \$m (N,\$n) in \$m => (N,\$n+1) in \$m" &&
	hits "limit of 1,000 rounds" &&
	digits=$(seq 0 10 | sed "s/.*/(D,&) in \$q/") &&
	six="(D,\$a) in \$q, (D,\$b) in \$q, (D,\$c) in \$q, (D,\$d) in \$q, (D,\$e) in \$q, (D,\$f) in \$q" &&
	synthesis "$digits $six => (T,\$a,\$b,\$c,\$d,\$e,\$f) in \$m" &&
	hits "limit of 1,000,000 tuples" &&
	synthesis "$digits $six, (D,*) in \$q, (Never) in \$q => (T) in \$m" &&
	hits "limit of 10,000,000 match attempts"
'

test_expect_success 'the limits on nesting, cases, monomials and bits' '
	repeat () { awk -v n="$1" -v text="$2" "BEGIN { while (n--) printf \"%s\", text }"; } &&
	is_value "$(repeat 63 "(")1$(repeat 63 ")")" 1 &&
	is_value "0$(repeat 5000 +1)" 5000 &&
	for opening in "(" "-" "{(A," "provided 1=1 use "
	do
		synthesis "$(repeat 5000 "$opening")" &&
		hits "limit of 64 on nesting" || return 1
	done &&
	synthesis "(N,0) in \$m (N,\$n) in \$m => (N,(S,\$n)) in \$m" &&
	hits "limit of 64 on nesting" &&
	synthesis "$(seq 6 | sed "s/.*/?x& > 0 => (R,&) in \$m/")" &&
	passport eval s.cal >out && prints 64 grep -c "^// case" out &&
	synthesis "$(seq 7 | sed "s/.*/?x& > 0 => (R,&) in \$m/")" &&
	hits "limit of 64 symbolic cases" &&
	synthesis "(R,((?a+?b+?c+?d+?e+?f)^8)^8) in \$m" &&
	hits "limit of 1,000 monomials" &&
	synthesis "(R,((((3^8)^8)^8)^8)^8) in \$m" &&
	hits "limit of 4,096 bits" &&
	synthesis "(R,1$(repeat 100000 0)) in \$m" &&
	hits "limit of 4,096 bits" &&
	synthesis "(N,0) in \$m (N,\$n) in \$m => (N,(S,\$n,\$n)) in \$m" &&
	hits "limit of 50,000,000 characters" &&
	synthesis "$(repeat 2000 "1 = 1, ") 1 = 1 => (R) in \$m" &&
	hits "limit of 1,000 variables and conditions"
'

test_expect_success 'a symbolic value agrees with the number that binding gives, for seeded expressions' '
	awk "function term(depth) {
		if (!depth || rand() < 0.15)
			return rand() < 0.5 ? \"?\" substr(\"xy\", 1 + (rand() < 0.5), 1) : 1 + int(rand() * 9)
		choice = int(rand() * 7)
		if (choice == 4) return \"(\" term(depth - 1) \")^2\"
		if (choice == 5) return \"max(\" term(depth - 1) \",\" term(depth - 1) \")\"
		if (choice == 6) return \"(\" term(depth - 1) \"/(1+(\" term(depth - 1) \")^2))\"
		return \"(\" term(depth - 1) substr(\"+-**\", 1 + int(rand() * 4), 1) term(depth - 1) \")\"
	}
	BEGIN { srand(1); for (i = 100; i < 400; i++) print \"(R,\" i \",\" term(3) \") in \$m\" }" >terms &&
	synthesis "$(cat terms)" &&
	passport eval --set x=-7/3 --set y=5 s.cal >expect &&
	passport eval s.cal >symbolic &&
	grep -c "?" symbolic &&
	synthesis "$(sed "s/$/ in \$m/" symbolic)" &&
	passport eval --set x=-7/3 --set y=5 s.cal >actual &&
	test_cmp expect actual
'

test_done
