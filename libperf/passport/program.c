/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads files, and keeps their passports by name. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/text-file.h"
#include "passport/parse.h"

#define MOST_FILE_BYTES ((size_t)64 << 20)

static const char *const kind_names[] = {"box", "actor", "resource", "synthesis", "net"};

static struct cal_node *parse(struct cal_session *session, struct cal_program *program,
			      const char *name, const char *text)
{
	struct cal_parse state = {
		.session = session,
		.program = program,
		.at = {cal_text_value(session, CAL_STRING, name, strlen(name))->text, 1, 1},
	};

	cal_parse_text(&state, text);
	session->place = (struct cal_place){0};
	return state.value;
}

void cal_read_text(struct cal_program *program, const char *name, const char *text)
{
	parse(program->session, program, name, text);
}

struct cal_node *cal_read_value(struct cal_session *session, const char *name, const char *text)
{
	struct cal_node *const value = parse(session, NULL, name, text);

	cal_resolve_value(session, value);
	return value;
}

void cal_read_file(struct cal_program *program, const char *path)
{
	struct cal_session *const session = program->session;
	char whole[PATH_MAX];
	void **const is_read =
		cal_note(session, "a file", cal_name(session, realpath(path, whole) ?: path));

	if (*is_read)
		return;
	*is_read = program;

	/* There the session frees it, whatever happens; the scanner starts by copying it. */
	free(session->text);
	session->text = NULL;
	if (!pf_text_file_read(&session->text, path, MOST_FILE_BYTES, session->error))
		cal_fail(session, "%s", session->error->message);
	cal_read_text(program, path, session->text);
}

static void **entry_for(struct cal_session *session, enum cal_passport_kind kind, cal_ref name)
{
	return cal_note(session, "a passport",
			cal_name(session, kind_names[kind == CAL_NET ? CAL_BOX : kind]), name);
}

struct cal_passport *cal_find_passport(const struct cal_program *program,
				       enum cal_passport_kind kind, cal_ref name)
{
	return *entry_for(program->session, kind, name);
}

static void add_ports(struct cal_session *session, struct cal_passport *passport,
		      const struct cal_node *ports, bool is_right)
{
	for (; ports; ports = ports->next) {
		session->place = ports->place;
		if (passport->port_count == CAL_MOST_PORTS)
			cal_fail(session, "a passport is beyond the limit of %d ports",
				 CAL_MOST_PORTS);
		passport->ports[passport->port_count++] =
			(struct cal_port){ports->value, ports->first->value, is_right, false};
		cal_check_port(session, passport);
	}
}

static size_t length_of(const struct cal_node *list)
{
	size_t length = 0;

	for (; list; list = list->next)
		length++;
	return length;
}

/* Nothing refers to a synthesis, so those may share a name. */
void cal_add_passport(struct cal_program *program, const struct cal_passport *passport,
		      const struct cal_node *left, const struct cal_node *right)
{
	struct cal_session *const session = program->session;
	struct cal_passport *const added = cal_allocate(session, 1, sizeof(*added));
	void **const entry = entry_for(session, passport->kind, passport->name);
	const struct cal_passport *const earlier = *entry;

	if (earlier && passport->kind != CAL_SYNTHESIS)
		cal_fail_at(session, passport->place,
			    "%s is already the name of the %s at %s:%u:%u", passport->name->text,
			    kind_names[earlier->kind], earlier->place.file, earlier->place.line,
			    earlier->place.column);
	*added = *passport;
	added->ports =
		cal_allocate(session, length_of(left) + length_of(right), sizeof(*added->ports));
	add_ports(session, added, left, false);
	add_ports(session, added, right, true);
	if (added->kind != CAL_NET)
		cal_resolve_passport(session, added);
	*(program->last ? &program->last->next : &program->first) = added;
	*entry = program->last = added;
}

/* Each box notes the last NET that had it.  That a box comes only once also bounds this walk. */
static void link_part(struct cal_program *program, struct cal_passport *net,
		      const struct cal_node *part, unsigned depth)
{
	struct cal_session *const session = program->session;

	session->place = part->place;
	cal_count_work(session, 20);
	if (depth > 3 * CAL_MOST_NESTING)
		cal_fail(session, "nets are beyond the limit on nesting");
	for (const struct cal_node *inner = part->first; inner; inner = inner->next)
		link_part(program, net, inner, depth + 1);
	if (part->kind != CAL_REFERENCE)
		return;

	struct cal_passport *const target = cal_find_passport(program, CAL_BOX, part->value);
	void **const linked = cal_note(session, "is linked", part->value);

	if (!target || (target->kind == CAL_NET && !*linked))
		cal_fail(session, "%s is neither a box nor an earlier net", part->value->text);
	if (target->kind == CAL_BOX && *linked == net)
		cal_fail(session, "the box %s comes twice in the net %s", part->value->text,
			 net->name->text);
	if (target->kind == CAL_BOX)
		*linked = net;
	else
		link_part(program, net, target->body, depth + 1);
	target->is_part = true;
}

void cal_link_nets(struct cal_program *program)
{
	for (struct cal_passport *net = program->first; net; net = net->next) {
		if (net->kind != CAL_NET)
			continue;
		link_part(program, net, net->body, 0);
		*cal_note(program->session, "is linked", net->name) = net;
	}
	program->session->place = (struct cal_place){0};
}

/* An unknown without a value has its own name for one. */
static void **binding_of(struct cal_session *session, cal_ref name)
{
	return cal_note(session, "an unknown", name);
}

void cal_note_unknown(struct cal_session *session, cal_ref name)
{
	if (!*binding_of(session, name))
		*binding_of(session, name) = (void *)name;
}

void cal_bind_unknown(struct cal_session *session, cal_ref name, cal_ref value)
{
	if (!*binding_of(session, name))
		cal_fail(session, "no passport has the unknown ?%s", name->text);
	*binding_of(session, name) = (void *)value;
}

cal_ref cal_unknown_value(struct cal_session *session, cal_ref name)
{
	const cal_ref value = *binding_of(session, name);

	return value == name ? NULL : value;
}
