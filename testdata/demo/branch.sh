#!/bin/sh
# Makes the repository of ../messy-branch.sh in the new folder $1, and adds what
# real branches have: a merge of the base, follow-ups that do not call themselves
# so, an edit in the forge's web editor and an empty commit.
# shellcheck source=testdata/messy-branch.sh
. "$(dirname "$0")/../messy-branch.sh"

git checkout -q main
printf 'Heights come from the gauges of the harbour office.\n' >>README.md
save "$ben" 'docs: say where the heights come from'
git checkout -q feat/export
git merge -q --no-ff --no-commit main 2>/dev/null
save "$ada" "Merge branch 'main' into feat/export"

replace export/csv.py 'time,height"' 'time,height_m"'
save "$ada" 'Name the unit in the header'

replace docs/export.md '# Exporting' '# Exporting tide tables'
save "$ben" 'Update export.md'

save "$agent" 'Re-trigger CI'

# The playground starts on main. `workday` brings this work back.
git update-ref refs/demo/work HEAD
git checkout -q main
git branch -q -D feat/export
