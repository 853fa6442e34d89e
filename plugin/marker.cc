/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Finds the loops of a function that has just been turned into GIMPLE, where each
 * is still a label and a jump back to it, and plants their markers.
 */
#include "rewrite/openmp.h"
#include "options.h"
#include "source/request.h"

namespace
{

struct candidate {
	gimple *top;	 /* a label, or an OpenMP "for" */
	location_t jump; /* of the last jump back; UNKNOWN_LOCATION if there is none */
	bool jumped_to;
	found_loop loop;
	size_t first, end; /* its statements, among those of the function */
};

struct search {
	std::vector<candidate> candidates; /* in the order of the text */
	std::vector<const gimple *> statements;
	std::map<tree, size_t> by_label;
	std::map<gimple *, int> site_of;
};

} // namespace

/* The keywords of each function's loops, by DECL_UID, as its front end parsed them. */
static std::map<unsigned, std::vector<location_t>> keywords;
static std::set<location_t> after_keywords;

static tree note_keyword(tree *node, int *walk_subtrees, void *function)
{
	const tree_code code = TREE_CODE(*node);

	if (!EXPR_P(*node) && code != STATEMENT_LIST)
		*walk_subtrees = 0;
	if (code != FOR_STMT && code != WHILE_STMT && code != DO_STMT)
		return NULL_TREE;

	const tree condition = TREE_OPERAND(*node, code == FOR_STMT);

	if (code != FOR_STMT && !lang_GNU_CXX())
		after_keywords.insert(get_pure_location(EXPR_LOCATION(*node)));
	if (EXPR_HAS_LOCATION(*node) && !(condition && integer_zerop(condition)))
		keywords[DECL_UID(static_cast<tree>(function))].push_back(
			get_pure_location(EXPR_LOCATION(*node)));
	return NULL_TREE;
}

void note_loop_keywords(tree function)
{
	walk_tree_without_duplicates(&DECL_SAVED_TREE(function), note_keyword, function);
}

static void note_jump(search &found, const gimple *jump, tree label)
{
	const auto known = found.by_label.find(label);

	if (known == found.by_label.end())
		return;
	found.candidates[known->second].jumped_to = true;
	found.candidates[known->second].end = found.statements.size();
	if (gimple_has_location(jump))
		found.candidates[known->second].jump = get_pure_location(gimple_location(jump));
}

static tree count_statement(gimple_stmt_iterator *at, bool *, walk_stmt_info *walk)
{
	*static_cast<size_t *>(walk->info) += !is_gimple_debug(gsi_stmt(*at));
	return NULL_TREE;
}

/* STATEMENT and all that it holds. */
static size_t count_within(gimple *statement)
{
	gimple_stmt_iterator at = gsi_start(statement);
	walk_stmt_info walk = {};
	size_t count = 0;

	walk.info = &count;
	walk_gimple_stmt(&at, count_statement, NULL, &walk);
	return count;
}

static tree find_candidates(gimple_stmt_iterator *at, bool *, walk_stmt_info *walk)
{
	search &found = *static_cast<search *>(walk->info);
	gimple *statement = gsi_stmt(*at);
	const size_t index = found.statements.size();

	if (is_gimple_debug(statement))
		return NULL_TREE;
	found.statements.push_back(statement);
	if (const glabel *label = dyn_cast<glabel *>(statement)) {
		found.by_label[gimple_label_label(label)] = found.candidates.size();
		found.candidates.push_back({statement, UNKNOWN_LOCATION, false, {}, index, index});
	} else if (const gcond *test = dyn_cast<gcond *>(statement)) {
		note_jump(found, test, gimple_cond_true_label(test));
		note_jump(found, test, gimple_cond_false_label(test));
	} else if (const gasm *assembly = dyn_cast<gasm *>(statement)) {
		for (unsigned i = 0; i < gimple_asm_nlabels(assembly); i++)
			note_jump(found, assembly, TREE_VALUE(gimple_asm_label_op(assembly, i)));
	} else if (gimple_code(statement) == GIMPLE_GOTO) {
		note_jump(found, statement, gimple_goto_dest(statement));
	} else if (is_openmp_loop(statement)) {
		const found_loop loop = {get_pure_location(gimple_location(statement)),
					 NEAR_DIRECTIVE, 0};

		found.candidates.push_back({statement, UNKNOWN_LOCATION, true, loop, index,
					    index + count_within(statement)});
	}
	return NULL_TREE;
}

/* In C and C++, the label of a loop with a condition has the keyword's position. */
static found_loop locate_by_label(const candidate &one)
{
	const tree label = gimple_label_label(as_a<glabel *>(one.top));
	const location_t location = get_pure_location(DECL_SOURCE_LOCATION(label));

	if (lang_GNU_Fortran() && location == UNKNOWN_LOCATION)
		return {one.jump, AT_LABEL, 0};
	return {location, DECL_ARTIFICIAL(label) && !lang_GNU_Fortran() ? AT_KEYWORD : AT_LABEL, 0};
}

static bool comes_before(location_t first, location_t second)
{
	return linemap_compare_locations(line_table, first, second) > 0;
}

/*
 * Of "for (;;)" only the position of its first statement is left, on the jump.  Its
 * keyword is the last before that which no other loop has, unless loops within it
 * start at the same statement.
 */
static location_t claim_keyword(std::vector<location_t> &unclaimed, location_t jump, size_t within)
{
	for (size_t i = unclaimed.size(); i-- > 0;) {
		const location_t keyword = unclaimed[i];

		if ((keyword == jump || comes_before(keyword, jump)) && within-- == 0) {
			unclaimed.erase(unclaimed.begin() + static_cast<ptrdiff_t>(i));
			return keyword;
		}
	}
	return UNKNOWN_LOCATION;
}

static void locate_endless_loops(std::vector<candidate> &candidates)
{
	std::map<location_t, size_t> starting_at;
	std::map<location_t, int> claimed;
	std::vector<location_t> unclaimed;
	const std::vector<location_t> none;
	const auto parsed = keywords.find(DECL_UID(DECL_ORIGIN(current_function_decl)));

	for (const candidate &one : candidates) {
		claimed[one.loop.location]++;
		if (one.loop.location == UNKNOWN_LOCATION)
			starting_at[one.jump]++;
	}
	for (const location_t keyword : parsed == keywords.end() ? none : parsed->second)
		if (claimed[keyword]-- <= 0)
			unclaimed.push_back(keyword);
	for (candidate &one : candidates)
		if (one.loop.location == UNKNOWN_LOCATION && one.jump != UNKNOWN_LOCATION)
			one.loop = {claim_keyword(unclaimed, one.jump, --starting_at[one.jump]),
				    AT_KEYWORD, 0};
}

template <typename predicate> static void keep_only(std::vector<candidate> &all, predicate wanted)
{
	all.erase(std::stable_partition(all.begin(), all.end(), wanted), all.end());
}

static void locate_loops(std::vector<candidate> &candidates)
{
	keep_only(candidates, [](const candidate &one) { return one.jumped_to; });
	for (candidate &one : candidates)
		if (is_a<glabel *>(one.top))
			one.loop = locate_by_label(one);
	locate_endless_loops(candidates);

	/* A function from a precompiled header was parsed by another run of the compiler. */
	const bool unseen = lang_GNU_C() && !keywords.count(DECL_UID(current_function_decl));

	/* In "do for (...)" the two have one position, and the outer comes first. */
	for (candidate &one : candidates)
		if (after_keywords.erase(one.loop.location) ||
		    (unseen && one.loop.kind == AT_KEYWORD))
			one.loop.kind = AFTER_KEYWORD;
	keep_only(candidates,
		  [](const candidate &one) { return one.loop.location > BUILTINS_LOCATION; });
}

/* The uid leads to the site; the location shows that no other pass has set that uid. */
void make_marker(gimple *statement, int site_index)
{
	gimple_set_uid(statement, static_cast<unsigned>(site_index) + 1);
	gimple_set_location(statement, sites[static_cast<size_t>(site_index)].location);
}

site *marked_site(const gimple *statement)
{
	const unsigned uid = gimple_uid(statement);

	if (uid == 0 || uid > sites.size() ||
	    get_pure_location(gimple_location(statement)) != sites[uid - 1].location)
		return NULL;
	return gimple_nop_p(statement) || sites[uid - 1].is_shared_work ? &sites[uid - 1] : NULL;
}

static tree plant_marker(gimple_stmt_iterator *at, bool *, walk_stmt_info *walk)
{
	const search &found = *static_cast<search *>(walk->info);
	const auto entry = found.site_of.find(gsi_stmt(*at));

	if (entry == found.site_of.end())
		return NULL_TREE;
	if (is_openmp_loop(entry->first)) {
		mark_openmp_loop(as_a<gomp_for *>(entry->first), entry->second);
		return NULL_TREE;
	}

	gimple *marker = gimple_build_nop();

	make_marker(marker, entry->second);
	gsi_insert_after_without_update(at, marker, GSI_SAME_STMT);
	return NULL_TREE;
}

static void walk_body(function *fun, walk_stmt_fn visit, search &found)
{
	walk_stmt_info walk = {};

	walk.info = &found;
	walk_gimple_seq_mod(&fun->gimple_body, visit, NULL, &walk);
}

/* An apply build leaves the functions of other files exactly as they are. */
static bool may_be_wanted(const site &one)
{
	return !follows_requests() || may_be_requested(one);
}

/* What a loop's head sets up comes before its label, so that counts too. */
static uint64_t hash_loop(const search &found, const candidate &one)
{
	const auto all = found.statements.begin();
	const int line = LOCATION_LINE(one.loop.location);
	size_t first = one.first;

	for (size_t i = first; i-- > 0;) {
		const gimple *before = found.statements[i];

		if (is_a<const glabel *>(before))
			break;
		if (!is_gimple_assign(before) && !is_gimple_call(before))
			continue;
		if (gimple_has_location(before) && gimple_lineno(before) != line)
			break;
		first = i;
	}
	return hash_statements(
		{all + static_cast<ptrdiff_t>(first), all + static_cast<ptrdiff_t>(one.end)});
}

void mark_loops(function *fun)
{
	search found;
	std::vector<found_loop> loops;

	walk_body(fun, find_candidates, found);
	locate_loops(found.candidates);
	for (const candidate &one : found.candidates)
		loops.push_back({one.loop.location, one.loop.kind, hash_loop(found, one)});
	if (loops.empty())
		return;

	const std::vector<int> indexes = add_sites(loops);

	if (std::none_of(indexes.begin(), indexes.end(), [](int index) {
		    return index >= 0 && may_be_wanted(sites[static_cast<size_t>(index)]);
	    }))
		return;
	/* All of them, since markers are what keeps nested loops from sharing a header. */
	for (size_t i = 0; i < indexes.size(); i++)
		if (indexes[i] >= 0)
			found.site_of[found.candidates[i].top] = indexes[i];
	walk_body(fun, plant_marker, found);
}
