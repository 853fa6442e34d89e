#!/bin/sh
# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck disable=SC2016,SC2034 # test bodies are expanded when they run

test_description='The commands of the tutorial, on the real program'

# shellcheck source=test-lib.sh
. "$(dirname "$0")/test-lib.sh"
# shellcheck source=lib-search.sh
. "$ROOT/t/lib-search.sh"

PATH=$ROOT/scripts:$PATH
GIT_AUTHOR_NAME=tester GIT_AUTHOR_EMAIL=tester@example.org
GIT_COMMITTER_NAME=tester GIT_COMMITTER_EMAIL=tester@example.org
export GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL

"$ROOT/scripts/helpers/debian-fetch" source zopfli zopfli >fetch.log 2>&1 && test_set_prereq ZOPFLI

# The tests' clock counts a plan's statements, and knows nothing of a patch alone.
test_expect_success ZOPFLI 'they end with a merged patch that passes its check' '
	sed -n "/^\`\`\`sh\$/,/^\`\`\`\$/p" "$ROOT/doc/tutorial.md" |
		sed "/^\`\`\`/d; s/^perforate check /&--no-timing /" >commands &&
	(cd zopfli && sh -ex ../commands) >out &&
	grep "^ok 3 - the loss on CMakeLists.txt is .*, within 0.01" out &&
	git -C zopfli show HEAD -- src >merged &&
	grep "^+.*/\* .*: speedup .*, loss" merged &&
	is "" "$(git -C zopfli status --short)"
'

test_done
