# SPDX-License-Identifier: GPL-3.0-or-later
#
# Writes count= random cases of the kind= of knob, valid as C and as C++: the program to the file
# original=, the same with each knob made by hand to edited=, and the knobs to the standard output.

function pick(choices,    choice) {
	return choice[int(rand() * split(choices, choice, "#")) + 1]
}

function between(least, most) {
	return least + int(rand() * (most - least + 1))
}

function put(text, by_hand) {
	print text >original
	print (by_hand == "" ? text : by_hand) >edited
	line++
}

# On the next line; at the text MARK of it, if that is given.
function knob(setting, text, mark) {
	print original ":" line + 1 (mark == "" ? "" : ":" index(text, mark)) "," setting
}

function filled(text, word,    at) {
	at = index(text, "@")
	return substr(text, 1, at - 1) word substr(text, at + 1)
}

function cap_case(    form, goes_on, cap, work) {
	form = pick("while#for#do#first#last")
	goes_on = pick("x > 0.01#x > 0.01 && i < n + 9#i < 3 || x > 0.5#halve(&x) > 0.001#i * i < n * 7#p && x > 1e-4")
	if (form ~ /first|last/ && goes_on ~ /&|\|/)
		goes_on = "x > 0.02"
	cap = between(1, 12)
	work = pick("s += i;#for (int c = 0; c < i; c++) s += c;#{ OBJECT; s ^= i; }#s = halve(&x) > 1 ? s + 3 : s * 2 % 999;" \
		    (form ~ /first|last/ ? "" : "#if (i % 3 == 1) continue;#if (s > 40) break;#if (s == 21) return -s;"))
	put("double x = n; int i = 0, s = 0; const struct node *p = nodes; long left = " cap ";")
	knob("cap," cap)
	if (form == "while")
		put("while (" goes_on ") {", "while ((" goes_on ") && left-- > 0) {")
	else if (form == "for")
		put("for (s = 1; " goes_on "; s += 2) {", "for (s = 1; (" goes_on ") && left-- > 0; s += 2) {")
	else
		put(form == "do" ? "do {" : "for (;;) {")
	if (form == "first")
		put("if (!(" goes_on ")) break;", "if (!(" goes_on ") || left-- <= 0) break;")
	put("x *= 0.7; i++; p = p ? p->next : p;")
	put(work)
	put("s += 7;")
	if (form == "last")
		put("if (!(" goes_on ")) break;", "if (!(" goes_on ") || --left <= 0) break;")
	if (form == "do")
		put("} while (" goes_on ");", "} while ((" goes_on ") && --left > 0);")
	else
		put("}")
	put("return x + i * 1000 + s;")
}

function put_number(text, old, new) {
	knob("constant," new, filled(text, "@"), "@")
	put(filled(text, old), filled(text, new (old ~ /f$/ ? "f" : "")))
}

function constant_case(number,    is_real, old, new, use, name) {
	is_real = rand() < 0.6
	old = is_real ? pick("0.25#2.0#1e-3#0.9#12.5#.3#4.#0.7f") : pick("5#8#16#23#100")
	new = is_real ? pick("0.5#1.75#3e-2#4.0#0.1") : pick("2#3#7#12#64#300")
	use = is_real ? pick("x *= @;#x /= @;#x = @ - x;#x += -@ * n;#if (x > @) x = s;#while (x > @) x = x / (s + 2);#" \
			     "x = twice(@) * x;#x = x * (@ / 7);#x = fmin(x, @);#f = f * (float)@;#x = n < s + 6 ? @ : x;#x += @ * 3 * x;") : \
		pick("for (int i = 0; i < @; i++) s += i;#for (int i = 0; i <= @; i++) s += i;#for (int i = 0; i < n; i += @) s += i;#" \
		     "if (n > @) s = -n;#if (n >= @) s = -n;#for (unsigned i = n; i > @; i--) s++;#if (@ < n) x = -x;#if (b < @) s--;")
	name = pick("##macro#constant")
	put("double x = n; float f = n; int s = 0; unsigned char b = n;")
	if (name == "macro")
		put_number("#define VALUE_" number " @", old, new)
	else if (name == "constant")
		put_number("const " (!is_real ? "int" : old ~ /f$/ ? "float" : "double") " VALUE_" number " = @;", old, new)
	if (name == "")
		put_number(use, old, new)
	else
		put(filled(use, "VALUE_" number))
	put("return x + f + s;")
}

function call_case(    period, callee, is_scaled, use, made) {
	period = between(2, 9)
	callee = pick("advance#count_up#stir")
	is_scaled = rand() < 0.5
	use = callee == "stir" ? pick("@;#if (i % 3) @;#{ OBJECT; @; }") : \
		pick("x += @;#s = @;#if (@ > 9) s++;#@;#x = x / 2 - @;#s += i % 2 ? @ : i;#cells[i % 4] = @;")
	made = callee "(&state, (i + x / 64)" (is_scaled ? " * " period : "") ")"
	put("double x = 0, state = n, cells[4] = {0}; int s = 0; static int left; static double last;")
	put("for (int i = 0; i < n; i++) {")
	knob("every," period (is_scaled ? ",scale:2" : ""), use, "@")
	put(filled(use, callee "(&state, i + x / 64)"),
	    filled(use, "(left ? (left--, last) : (" (callee == "stir" ? "" : "last = ") made ", left = " period - 1 ", last))"))
	put("}")
	put("return x + state + s + cells[1];")
}

function fill_case(    type, period, blends, is_row, at, value, inner, step) {
	type = pick("int#unsigned char#double#float#short#long")
	period = pick("2#3#4#8")
	blends = rand() < 0.5
	is_row = rand() < 0.4
	at = is_row ? pick("out[(@) * 3 + c]#grid[@][c]#out[c * 80 + (@)]") : pick("out[@]#out[2 * (@) + 1]#out[n - (@)]#grid[@][1]")
	value = pick("(i * i + c) % 97#twice(i + c)#i % 2 ? c : 50 + i")
	inner = is_row ? "for (c = 0; c < 3; c++) " : ""
	step = "(" filled(at, "i") " - " filled(at, "i - " period) ") * g / " period
	put(type " out[240] = {0}, grid[80][3] = {{0}}; int i = 0, c = 0; double sum = 0;")
	knob("modulo," period - 1 "/" period "," (blends ? "interpolate" : "hold"))
	put(pick("for (i = 0; i < n; i++) {#for (; i != n; ++i) {"))
	put(inner filled(at, "i") " = " value ";",
	    inner "{ " filled(at, "i") " = i % " period " ? " filled(at, "i - 1") " : (" type ")(" value "); " \
	    (blends ? "for (int g = 1; i && i % " period " == 0 && g < " period "; g++) " \
	     filled(at, "i - " period " + g") " += " step "; }" : "}"))
	put("}")
	put("for (i = 0; i < 240; i++) sum = sum * 0.99 + out[i] + grid[i / 3][i % 3];")
	put("return sum;")
}

# All of its arithmetic is exact, so no order of it may change the result.
function fast_math_case() {
	put(pick("double#float") " sum = 0, cells[80] = {0};")
	put("for (int i = 0; i < n; i++) cells[i] = " pick("i#i % 7#i / 4.0#twice(i)") ";")
	put("for (int i = 0; i < n; i++) " pick("sum += cells[i];#sum += cells[i] * 3 - i;#sum -= cells[i] / 8;#" \
						 "sum = cells[i] > sum ? cells[i] : sum;#sum += sqrt(cells[i] * cells[i]);") )
	put("return sum;")
}

function put_case(number,    head) {
	head = "static double case_" number "(int n)"
	if (kind == "fast-math")
		knob("fast-math")
	put(head, kind == "fast-math" ? "__attribute__((optimize(\"unsafe-math-optimizations\"))) " head : "")
	put("{")
	if (kind == "cap")
		cap_case()
	else if (kind == "constant")
		constant_case(number)
	else if (kind == "call")
		call_case()
	else if (kind == "hold")
		fill_case()
	else
		fast_math_case()
	put("}")
}

BEGIN {
	srand(seed)
	put("#include \"edits.h\"")
	for (number = 1; number <= count; number++)
		put_case(number)
	put("int main(void) {")
	for (number = 1; number <= count; number++)
		put("show(" number ", case_" number ");")
	put("}")
}
