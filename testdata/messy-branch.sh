#!/bin/sh
# Makes a repository in the new folder $1, on a branch of twelve commits that
# should be three: an export, a retry and their manual. Dates are fixed, so the
# commit ids are the same on every run.
set -eu
git init -q -b main "${1:?usage: messy-branch.sh DIR}"
cd "$1"
git config user.name 'Demo User'
git config user.email demo@example.com
git config commit.gpgSign false
git config notes.rewriteRef refs/notes/commits

ada='Ada <ada@example.com>'
ben='Ben <ben@example.com>'
agent='agent[bot] <agent@example.com>'
clock=1767258000

# save AUTHOR PARAGRAPH... commits everything, ten minutes after the last commit.
save() {
	author=$1
	shift
	clock=$((clock + 600))
	git add -A
	printf '%s\n\n' "$@" | GIT_COMMITTER_DATE="$clock +0000" \
		GIT_COMMITTER_NAME='Demo User' GIT_COMMITTER_EMAIL=demo@example.com \
		git commit -q --no-verify --allow-empty --cleanup=whitespace --author="$author" --date="$clock +0000" -F -
}

# replace FILE OLD NEW edits a file in place, with any sed.
replace() {
	sed "s|$2|$3|" "$1" >"$1.new"
	mv "$1.new" "$1"
}

mkdir export feed docs .github
printf '# tides\n\nTide tables for harbours.\n' >README.md
printf '## Summary\n\n## Before merging\n\n- [ ] Tests added\n- [ ] Docs updated\n' >.github/pull_request_template.md
save "$ada" 'chore: set up the project'
git checkout -q -b feat/export

cat >export/csv.py <<'END'
"""Writes tide tables as comma-seperated values."""

HEADER = "harbour,time,height"


def row(tide):
    return f"{tide.harbour},{tide.time},{tide.height}"
END
save "$ada" 'feat(export): write tide tables as CSV' \
	'#7 has the column order that the harbour office asked for.
Closes #7' "Signed-off-by: $ada"

cat >feed/retry.py <<'END'
ATTEMPTS = 3


def pause(attempt):
    return 2**attempt
END
save "$agent" 'fix(feed): retry when a gauge sends <html> & no data'
git notes add -m 'Checked against a week of gauge logs.'

cat >>export/csv.py <<'END'


def table(tides):
    return "\n".join([HEADER, *map(row, tides)])
END
save "$agent" 'wip'

cat >docs/export.md <<'END'
# Exporting

Run `tides export HARBOUR`.
END
save "$ada" 'docs: describe the export'

replace feed/retry.py 'ATTEMPTS = 3' 'ATTEMPTS = 5'
save "$ben" 'fixup! fix(feed): retry when a gauge sends <html> & no data' 'Reported-by: Cleo <cleo@example.com>'

echo 'print("reached the feed")' >feed/trace.py
save "$agent" 'trace the feed'

replace export/csv.py seperated separated
save "$ben" 'fix typo'

cat >export/test_csv.py <<'END'
from export.csv import HEADER, table


def test_no_tides():
    assert table([]) == HEADER
END
save "$ben" 'squash! feat(export): write tide tables as CSV' 'A day with no tides gives just the header.' "Signed-off-by: $ben"

rm feed/trace.py
save "$agent" 'Revert "trace the feed"'

replace feed/retry.py '2\*\*attempt' 'min(2**attempt, 30)'
save "$agent" 'oops'

save "$ada" 'amend! docs: describe the export' 'docs: describe the export and its columns' 'Heights are in metres.'

replace docs/export.md 'HARBOUR`.' 'HARBOUR`. The columns are harbour, time and height.'
replace export/csv.py '{tide.height}' '{tide.height:.2f}'
save "$agent" 'address review comments'
