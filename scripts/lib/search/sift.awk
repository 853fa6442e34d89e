# SPDX-License-Identifier: GPL-3.0-or-later
#
# The stage that finds the constants that steer the amount of work, wherever they stand.  Many are
# changed in one run, and a batch that changes the count of statements is halved until one is left.
#
# Writes "requests", and in "sifted" each constant that saves, with the kind of change that does.

# Codes, sizes and the 1 of a formula are no quantities.  Loops have knobs for their own limits.
function is_quantity(notes, value) {
	if (value > 1e18 || (value && value < 1e-40))
		return 0
	if (has_note(notes, "integer"))
		return has_note(notes, "named") ? notes ~ /limit/ || notes !~ /code|fixed/ : notes ~ /step|threshold|value|start/
	if (value == 0)
		return notes ~ /limit|value/ && notes !~ /start/
	return value != 1 || notes ~ /named|limit|threshold|value/
}

function may_save(name, notes, value) {
	if (name == "zero" || value == 0)
		return name == "zero" && value == 0
	if (name == "loosen")
		return value <= TOLERANCE
	if (name == "lower")
		return value > TOLERANCE && notes !~ /^integer,step$/
	return !has_note(notes, "integer") || notes !~ /limit|fixed/
}

function add_batch(kind, from, to) {
	batch_kind[++batches] = kind
	batch_from[batches] = from
	batch_to[batches] = to
	batch_rung[batches] = of_kind(kind, "first")
}

# Neighbours in the source share a batch, since a function that does not matter has many.
function add_first_batches(kind,    row, count, size, from) {
	for (row = 1; row <= rows["tokens"]; row++)
		if (get("tokens", row, "target") == "constant" &&
		    is_quantity(get("tokens", row, "notes"), get("tokens", row, "value") + 0) &&
		    may_save(of_kind(kind, "kind"), get("tokens", row, "notes"), get("tokens", row, "value") + 0))
			listed[kind, ++count] = row
	size = min(max(LEAST_BATCH, int(count / FIRST_BATCHES) + 1), MOST_BATCH)
	for (from = 1; from <= count; from += size)
		add_batch(kind, from, min(from + size - 1, count))
}

function plan_of(batch,    kind, i, row, value, plan) {
	kind = batch_kind[batch]
	for (i = batch_from[batch]; i <= batch_to[batch]; i++) {
		row = listed[kind, i]
		value = number_at(of_kind(kind, "value"), batch_rung[batch], get("tokens", row, "value") + 0,
				  has_note(get("tokens", row, "notes"), "integer"))
		if (value == "")
			value = get("tokens", row, "value")
		plan = plan (plan == "" ? "" : " ") get("tokens", row, "id") ":" sprintf(of_kind(kind, "setting"), value)
	}
	return plan
}

# One that breaks the program may only have gone too far.
function judge_constant(batch, plan,    kind, row, rung) {
	kind = batch_kind[batch]
	row = listed[kind, batch_from[batch]]
	split(of_kind(kind, "rungs"), rung, " ")
	if (trial_saving(plan, input) >= LEAST_SAVING) {
		put("sifted", "id", get("tokens", row, "id"))
		put("sifted", "kind", of_kind(kind, "kind"))
		put("sifted", "saving", trial_saving(plan, input))
		end_row("sifted")
	} else if (!is_counted(plan, input) && batch_rung[batch] != rung[1] && has_note(get("tokens", row, "notes"), "real")) {
		add_batch(kind, batch_from[batch], batch_to[batch])
		batch_rung[batches] = rung[1]
	}
}

# More work, or a failure, can hide a saving in the same batch.
function judge_batch(batch,    plan, saves) {
	plan = plan_of(batch)
	saves = trial_saving(plan, input)
	if (batch_from[batch] == batch_to[batch])
		judge_constant(batch, plan)
	else if (saves >= LEAST_SAVING)
		promise[batch] = saves
	else if (saves <= -LEAST_SAVING || !is_counted(plan, input))
		promise[batch] = LEAST_SAVING / (batch_to[batch] - batch_from[batch] + 1)
}

function halve_best(    batch, best, middle) {
	for (batch = 1; batch <= batches; batch++)
		if (batch in promise && (best == "" || promise[batch] > promise[best]))
			best = batch
	if (best == "")
		return
	delete promise[best]
	middle = int((batch_from[best] + batch_to[best]) / 2)
	add_batch(batch_kind[best], batch_from[best], middle)
	add_batch(batch_kind[best], middle + 1, batch_to[best])
}

function has_wave(from,    batch, is_done) {
	is_done = 1
	for (batch = from; batch <= batches; batch++)
		if (!((plan_of(batch), input) in trial_row)) {
			ask("sift", plan_of(batch), input)
			is_done = 0
		}
	return is_done
}

BEGIN {
	LEAST_SAVING = 0.01

	# A floating constant up to this is also tried by powers of ten.
	TOLERANCE = 1e-3

	# For each kind; and the constants in a batch.
	FIRST_BATCHES = 20
	LEAST_BATCH = 4
	MOST_BATCH = 500

	# In a large program the trials run out, with those batches left that promise least.
	HALVINGS_PER_WAVE = 6
	MOST_TRIALS = 200

	read_trials()
	read_kinds()
	load("tokens")
	create("sifted")
	input = shortest_training_input()
	for (kind = 1; kind <= rows["kinds"]; kind++)
		if (of_kind(kind, "target") == "constant" && is_searched(kind))
			add_first_batches(kind)
	for (judged = 0; judged < batches && has_wave(judged + 1);) {
		for (end = batches; judged < end;)
			judge_batch(++judged)
		for (i = 0; i < HALVINGS_PER_WAVE && batches < MOST_TRIALS; i++)
			halve_best()
	}
	exit
}
