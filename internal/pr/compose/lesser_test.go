package compose_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
)

// creating makes a commit the one that adds its files.
func creating(c classify.Commit) classify.Commit {
	for i := range c.Changes {
		c.Changes[i].Old = ""
	}
	return c
}

// replacing makes a commit remove the first lines that an earlier one added.
func replacing(c, earlier classify.Commit, lines int) classify.Commit {
	c.Changes[0].Hunks[0].Removed = earlier.Changes[0].Hunks[0].Added[:lines]
	return c
}

func TestOnlyAChangeThatStandsAloneIsListed(t *testing.T) {
	const code, test, manual = "app/dates.go", "app/dates_test.go", "docs/dates.md"
	first := commit("Parse dates in the feed", file(code, 100), file(test, 50), file(manual, 20))
	fresh := creating(commit("Parse dates in the feed", file(code, 100)))
	const signed = "\n\nThe gauges at sea send their dates in another order than those in the harbour do.\n\nSigned-off-by: A <a@example.com>"
	for _, c := range []struct {
		listed        bool
		first, second classify.Commit
	}{
		{false, first, commit("Add more unit tests", file("app/more_test.go", 30))},
		{false, first, commit("Update version.py", file(code, 1), file("app/version.py", 1))},
		{false, first, commit("Add a case for leap years", file(test, 30))},
		{false, first, commit("docs: mention leap years", file(manual, 5))},
		{false, first, commit("Add a comment on leap years", file(code, 2))},
		{false, first, commit("Lock around the cache", file(code, 4))},
		{false, first, commit("Handle comments from @ann", file(code, 60), file("app/zone.go", 60))},
		{false, first, commit("Split the parser\n\nAs suggested, it is now two functions.", file(code, 60))},
		{false, first, replacing(commit("Take the zone from the gauge", file(code, 30), file("app/zone.go", 5)), first, 5)},
		{false, first, commit("Merge branch 'main' into dates", file("app/other.go", 50))},
		{false, first, commit("Add the zone to the table", file(code, 2))},
		{false, first, commit("Add missing file", file("app/zone.go", 20))},
		{false, first, commit("Add docs, tests and polishing", file(code, 60))},
		{false, first, commit("Fixed the failing test for leap years", file(code, 30), file("app/zone.go", 30))},
		{false, first, commit("docs: put the new dates in History.md", file("History.md", 3))},
		{false, first, commit("Actually add zone_test.go", file("app/zone_test.go", 30))},
		{false, first, commit("Fixup testcases for the new order", file(test, 30), file("app/zone_test.go", 30))},
		{false, fresh, commit("fix: accept leap years", file(code, 12))},

		{true, first, commit("fix: accept leap years", file(code, 12))},
		{true, first, commit("Stop trimming the gauge's name", compose.File{Path: code, Added: 1, Deleted: 1})},
		{true, first, commit("Remove the unused clock", compose.File{Path: code, Deleted: 12})},
		{true, first, commit("Add a cache of zones", file(code, 8))},
		{true, commit("style: quote the paths", file(code, 40)), commit("style: drop a subshell", compose.File{Path: code, Added: 1, Deleted: 1})},
		{true, first, commit("feat: print dates\n\nAs suggested in the forum.", file(code, 4))},
		{true, first, commit("Parse times in the feed", file(code, 4))},
		{true, first, commit("Cover the old printer", file("app/print_test.go", 30))},
		{true, first, commit("Lock around the cache\n\nFixes #4", file(code, 4))},
		{true, fresh, commit("Read the day first at sea"+signed, file(code, 12))},
		{true, commit("Show review comments", file(code, 50)), commit("Sort the review comments by their date", file(code, 40))},
	} {
		subject, _, _ := strings.Cut(c.second.Message, "\n")
		_, description, _ := strings.Cut(subject, ": ")
		if description == "" {
			description = subject
		}
		body := strings.ReplaceAll(shown(t, compose.Input{Commits: []classify.Commit{c.first, c.second}}), "\u200b", "")
		open, _, _ := strings.Cut(body, "<details>")
		equal(t, subject+" is listed", strings.Contains(open, description), c.listed)
	}
}

func TestALesserChangeIsFoldedIfItExplainsCode(t *testing.T) {
	first := creating(commit("Parse dates", file("app/dates.go", 100), file("app/dates_test.go", 50)))
	leap := commit("Accept leap years\n\nFebruary varies.", file("app/dates.go", 5))
	body := shown(t, compose.Input{Commits: []classify.Commit{
		first, leap, leap,
		commit("Update changelog", file("CHANGELOG.md", 1)),
		commit("Cover leap years too\n\nWith 2024.", file("app/dates_test.go", 5)),
		commit("Return early for nil\n\nPer review.", file("app/dates.go", 5)),
	}})
	equal(t, "body", body, "Parse dates\n\n<details>\n<summary>More from the commit messages</summary>\n\n**Accept leap years**\n\nFebruary varies.\n\n</details>")
}

func TestADoubtfulChangeIsNotLost(t *testing.T) {
	in := compose.Input{Commits: []classify.Commit{commit("Parse dates", file("app/a.go", 100)), commit("- Lock around the cache", file("app/a.go", 4))}}
	equal(t, "body", shown(t, in), "Parse dates\n\n<details>\n<summary>More from the commit messages</summary>\n\n- Lock around the cache\n\n</details>")
}

func TestAChangeToFilesThatEndUnchangedIsLeftOut(t *testing.T) {
	in := compose.Input{
		Commits: []classify.Commit{commit("Pin the linter\n\nFixes #3", file("ci/pins.sh", 2)), commit("Parse dates", file("app/dates.go", 2))},
		Files:   []compose.File{file("app/dates.go", 2)},
	}
	equal(t, "title", text(t, in).Title.String(), "Parse dates")
	equal(t, "body", shown(t, in), "Parse dates\n\nRelated: #3")

	rename := classify.Commit{Message: "Move the pins", Changes: []classify.Change{{Path: "ci/pins.sh", Old: "new"}, {Path: "ci/tools.sh", New: "new"}}}
	in.Commits, in.Files = append(in.Commits, rename), append(in.Files, file("ci/tools.sh", 2))
	equal(t, "title after a rename", text(t, in).Title.String(), "Pin the linter")
}

func TestALaterStepsProseIsNotTheReason(t *testing.T) {
	equal(t, "after the list", shown(t, branch("Parse dates", "Print dates\n\nIn ISO form.")),
		"### Changes\n\n- Parse dates\n- Print dates\n\n### Details\n\n**Print dates**\n\nIn ISO form.")
	open, _, _ := strings.Cut(shown(t, branch("Parse dates", "Print dates\n\nAlso drop a flag.")), "<details>")
	test, _, _ := strings.Cut(shown(t, branch("Parse dates", "Test the parser\n\nWith a leap year.")), "<details>")
	equal(t, "a test", test, "### Changes\n\n- Parse dates\n- Test the parser\n\n")
	equal(t, "an afterthought", open, "### Changes\n\n- Parse dates\n- Print dates\n\n")
}

func TestSquashedNoiseIsNoReason(t *testing.T) {
	equal(t, "body", shown(t, branch("fix: alpha\n\nWhy.\n\n* fix typo\n\nUpdate setup.py\n\nAnd how.\n\nwip")), "Why.\n\nAnd how.")
	const kept = "Run:\n\nmake lint\n\n```\n\nwip\n\n```\n\n- fix typo\n- parse dates"
	equal(t, "body", shown(t, branch("fix: alpha\n\n"+kept)), kept)
}

func TestFixturesAreNamedOnlyWithoutTests(t *testing.T) {
	in := branch("fix: alpha")
	in.Files = []compose.File{file("tests/fixtures/a.json", 9)}
	equal(t, "alone", shown(t, in), "fix: alpha\n\n### Tests\n\n- `tests/fixtures/a.json`")
	in.Files = append(in.Files, file("tests/conftest.py", 1), file("requirements/tests.txt", 1), file("tests/test_a.py", 1))
	equal(t, "with a test", shown(t, in), "fix: alpha\n\n### Tests\n\n- `tests/test_a.py`")
}

func TestTheTitleLeavesTheFirstChangeOnlyForAClearGain(t *testing.T) {
	fix, small := commit("fix: keep the zone", file("app/a.go", 100)), commit("feat: add a getter", file("app/b.go", 5))
	for want, commits := range map[string][]classify.Commit{
		"fix: keep the zone": {fix, small},
		"feat: add zones":    {fix, commit("feat: add zones", file("app/b.go", 80))},
		"feat: add a getter": {commit("fix: keep the zone", file("app/a.go", 9)), small},
		"Describe the zones": {commit("Ignore .idea", file(".gitignore", 1)), commit("Describe the zones", file("README.md", 5))},
	} {
		equal(t, "title", text(t, compose.Input{Commits: slices.Clone(commits)}).Title.String(), want)
	}
}

func TestAFixBesideAFeatureAnswersYes(t *testing.T) {
	const table = "| Q | A\n| --- | ---\n| Bug fix? | %s\n| New feature? | %s"
	in := branch("feat: alpha", "fix: beta")
	in.RepoTemplate = fmt.Sprintf(table, "yes/no", "yes/no")
	if body := shown(t, in); !strings.HasPrefix(body, fmt.Sprintf(table, "yes", "yes")) {
		t.Error(body)
	}
}
