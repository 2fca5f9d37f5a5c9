package main

import (
	"strings"
	"testing"
)

// Every recipe starts on a tidy branch of three commits with a pull request.
var recipes = map[string]struct{ before, check string }{
	"Catch up with the base": {
		before: baseMoves,
		check:  `grep UTC README.md; test $(git rev-list --count origin/main..) = 3`,
	},
	"My colleague pushed to my branch": {
		before: `colleague push feat/export NEWS 'Export.' 'Add the news'; git zerg rewrite squash --all`,
		check:  `test -f NEWS; test $(git rev-list --count main..origin/feat/export) = 2`,
	},
	"Change an old commit": {
		before: `echo new >export/__init__.py; git add export`,
		check:  `git show HEAD~2:export/__init__.py; test "$(git log -1 --format=%s HEAD~2)" = 'feat: export tide tables'`,
	},
	"Remove a secret": {
		before: `echo KEY=1 >.env; echo more >>NEWS; git add .env NEWS; git commit -m 'Add the news'; git zerg pr`,
		check:  `test -f .env; git show HEAD:NEWS; test -z "$(git log --all --oneline -- .env)"`,
	},
	"Make the branch one commit": {
		check: `test "$(git log --format=%s main..)" = 'feat: export tide tables'; git diff --quiet @{u}`,
	},
	"Split a large pull request": {
		check: `git zerg stack | grep '1 commit.*#2'; git zerg stack | grep '2 commits.*#1'`,
	},
	"Mend a lower branch of a stack": {
		before: `git zerg stack split HEAD~2; git zerg pr --stack; git switch feat/write-tide-tables-as-csv
			echo mended >>export/csv.py; git commit -a --amend --no-edit`,
		check: `git show origin/feat/export:export/csv.py | grep mended
			test $(git rev-list --count main..origin/feat/export) = 3`,
	},
	"Start from a base that is not main": {
		before: `git push origin main:develop; colleague push develop NEWS 'Next.'; git fetch; git switch main
			echo 'UNIT = "m"' >units.py; git add units.py`,
		check: `git zerg pr --json | grep '"base":"develop".*"commits":1,'; test -f NEWS`,
	},
	"Move a branch to another base": {
		before: `git push origin main:develop; colleague push develop NEWS 'Next.'`,
		check:  `git zerg pr --json | grep '"base":"develop".*"commits":3,'; test -f NEWS`,
	},
	"Backport a fix": {
		before: `git push origin main~1:refs/heads/release/1.2`,
		check: `git zerg pr --json | grep '"number":2,.*"base":"release/1.2".*"commits":1,'; test -f feed/retry.py
			git log -1 | grep 'cherry picked from'`,
	},
	"Work in a team that never forces a push": {
		before: `git -C "$(git remote get-url origin)" config receive.denyNonFastForwards true
			pushed=$(git rev-parse HEAD); ` + baseMoves,
		check: `git merge-base --is-ancestor $pushed origin/feat/export; git show origin/feat/export:README.md | grep UTC`,
	},
	"Resolve conflicts with a merge driver": {
		// Both sides add a function at the end of one file, which is a conflict to git.
		// A script that keeps both stands in for mergiraf.
		before: `colleague push main units.py 'def metres(x): return x'; git zerg sync
			echo 'def feet(x): return x * 3.28' >>units.py; git commit -am 'Add feet'
			colleague push main units.py 'def fathoms(x): return x / 1.83'
			git zerg sync && exit 1
			mkdir ../bin; PATH=$PWD/../bin:$PATH
			printf '#!/bin/sh\nexec git merge-file --union "$4" "$3" "$5"\n' >../bin/mergiraf; chmod +x ../bin/mergiraf
			exec 3>&2 2>../warnings`,
		check: `exec 2>&3; grep 'resolved by the merge driver mergiraf: units.py' ../warnings
			grep feet units.py; grep fathoms units.py; git merge-base --is-ancestor origin/main HEAD`,
	},
	"Ask for another review": {
		before: `echo 'TIMEOUT = 10' >>feed/retry.py; git commit -am 'address review'`,
		check:  `git show origin/feat/export~1:feed/retry.py | grep TIMEOUT; test $(git rev-list --count main..) = 3`,
	},
}

func TestRecipes(t *testing.T) {
	t.Parallel()
	sections := strings.Split(readPage(t, "docs/recipes.md"), "\n## ")[1:]
	if len(sections) != len(recipes) {
		t.Errorf("the page has %d recipes, and the test %d", len(sections), len(recipes))
	}
	for _, section := range sections {
		wish, _, _ := strings.Cut(section, "\n")
		t.Run(wish, func(t *testing.T) {
			t.Parallel()
			recipe, known := recipes[wish]
			if !known {
				t.Fatal("this recipe has no check")
			}
			const start = "git zerg new feat/export; workday; git zerg sync --tidy; git zerg pr"
			script := []string{start, recipe.before, code(t, section, "sh"), recipe.check}
			mustRun(t, newPlayground(t), strings.Join(script, "\n"))
		})
	}
}
