package compose_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
)

// crashFix is a branch of one commit, which changes code and a test.
func crashFix(template, message string) compose.Input {
	files := []compose.File{file("app/a.go", 1), file("app/a_test.go", 1)}
	commits := []classify.Commit{commit(message, files...)}
	return compose.Input{Branch: "topic", Commits: commits, Files: files, RepoTemplate: template}
}

// Each case is a template with our edits in it: «new text», or «old text→new text».
var edit = regexp.MustCompile(`«(?:([^»→]*)→)?([^»]*)»`)

func withoutBlankLines(text string) string {
	return strings.Trim(regexp.MustCompile(`\s*\n`).ReplaceAllString(text, "\n"), "\n")
}

func checkFilled(t *testing.T, message string, cases map[string]string) {
	t.Helper()
	for name, c := range cases {
		in := crashFix(edit.ReplaceAllString(c, "$1"), message)
		in.Commits[0].Changes, in.Files = in.Commits[0].Changes[:1], in.Files[:1]
		if strings.Contains(c, "a_test.go") {
			in = crashFix(in.RepoTemplate, message)
		}
		equal(t, name, withoutBlankLines(shown(t, in)), withoutBlankLines(edit.ReplaceAllString(c, "$2")))
		equal(t, name+": rerun", unchanged(open(t, in).run(in)), true)
	}
}

func TestAnswersGoUnderTheirHeadings(t *testing.T) {
	const tests = "«Tests added or changed:\n- `app/a_test.go`\n»"
	checkFilled(t, "fix: stop the crash\n\nIt read too far.\n\nFixes #12", map[string]string{
		"a heading for each": "## Overview\n<!-- One line. -->\n«fix: stop the crash\n»## What changed\n\n«- Change 1\n- Change 2→- stop the crash\n" +
			"| Area | Files | Lines |\n|:--|--:|--:|\n| `app/` | 1 | +1 |\n| `app/` (tests) | 1 | +1 |»\n\n" +
			"## Why is it needed?\nSay why.\n«It read too far.\n»## Linked issues\n«Fixes #12\n»## How was it tested?\n" + tests + "- [ ] Tests pass\n## Screenshots",
		"HTML headings": "<h2>Description</h2>\n\n«It read too far.\nFixes #12\n»<h2 align=\"left\">Testing</h2>\n\n" + tests + "<h2>Notes</h2>",
		"bold with notes": "**What this does** *(required)*:\n«fix: stop the crash\nIt read too far.\n»\n**Issues it closes** (optional):\n«Fixes #12\n»\n" +
			"**- How to verify it**\n" + tests + "\n**Release note**:\n```note\n\n```",
		"labels":           "Summary:\n«It read too far.\nFixes #12\n»\nTest plan:\n" + tests,
		"no test heading":  "## Summary\n«It read too far.\nFixes #12\n### Tests\n- `app/a_test.go`\n»## Database changes",
		"heading, comment": "<!--\n## Testing\n```\n-->\n## Summary\n«It read too far.\nFixes #12»",
		"kind commands":    "### What type of change?\n<!--\n/kind feature\n/kind bug\n-->\n«/kind bug\n»### What it does\n«fix: stop the crash\nIt read too far.\nFixes #12»",
		"questions":        "«It read too far.\nFixes #12\n»**What kind of change is it?**\n«Bug fix\n»\n**Is this a breaking change?**\n«No.»",
		"variable":         "«%{all_commits}→It read too far.\nFixes #12»\n\n## Checklist",
		"placeholder":      "## Summary\n\n«[Describe your change here]→It read too far.\nFixes #12»\n\n## Checklist",
	})
}

func TestIssueBlanksAreFilled(t *testing.T) {
	cases := map[string]string{}
	for _, blank := range []string{
		"Fixes «#→#12, Fixes #13»", "Closes «#ISSUE_NUMBER→#12, Closes #13»", "Resolves: «# (issue)→#12, Resolves #13»",
		"This change fixes «#→#12, fixes #13»", "- Closes «#<number>→#12, Closes #13»", "**Fixes** «#XXX→#12, Fixes #13» <!-- if any -->",
		"- [ ] closes «#xxxx→#12, closes #13»", "Issue: close «#123→#12, close #13»", "Fixes«→ #12, Fixes #13» <!-- number -->",
		"Fixes «#→#12, Fixes #13»\nCloses #",
	} {
		cases[blank] = "«Why.\n»" + blank
	}
	cases["table"] = "| Q | A\n| --- | ---\n| Bug fix? | «yes/no→yes»\n| New feature? | «yes/no→no» <!-- a -->\n| Tests pass? | yes/no\n" +
		"| Issues | Fix «#...→#12, Fix #13»\n| Docs | acme/docs#...\n«Why.»"
	cases["a label closes nothing"] = "«Why.\nFixes #12\nCloses #13\n»Issue number: «N/A→#12, #13»"
	for _, other := range []string{"Please write fixes #", "Use `Fixes #`", "<!-- Fixes # -->", "```\nFixes #\n```", "Jira ticket:", "- [ ] Bug fixes"} {
		cases[other] = "«Why.\nFixes #12\nCloses #13\n»" + other
	}
	checkFilled(t, "fix: alpha\n\nWhy.\n\nFixes #12\nCloses #13", cases)
	checkFilled(t, "fix: alpha\n\nWhy.\n\nRefs: #3", map[string]string{
		"related never closes": "«Why.\nRelated: #3\n»Fixes #",
		"related":              "«Why.\n»- Fixes #\n- Related issue:«→ #3»\n- Related PRs:",
	})
}

func TestOnlyTheTypeOfChangeIsTicked(t *testing.T) {
	const vouching = "\n## Checklist\n- [ ] Tests\n- [ ] Docs\n- [ ] I fixed the bug\n- [ ] No breaking changes\n- [ ] Bug fixes have tests\n- [ ] New features are documented"
	checkFilled(t, "fix: alpha\n\nWhy.", map[string]string{
		"list":        "«Why.\n»## Type of change\n- [ ] Feature (fixes nothing)\n- [« →x»] :bug: **Bug fix**\n- [ ] Breaking change (a fix that breaks)" + vouching,
		"fence":       "«Why.\n»## PR type\n```\n[« →x»] Bugfix\n[ ] Feature\n```\n## Does it bring a breaking change?\n```\n[ ] Yes\n[« →x»] No\n```",
		"no heading":  "«Why.\n»This is a\n* [ ] new feature\n* [« →x»] bug fix",
		"one per use": "«Why.\n»## Bug\n- [ ] Tests added\n## Feature\n- [ ] Docs added",
		"has a tick":  "«Why.\n»## Type\n- [x] Feature\n- [ ] Bug fix",
	})
	checkFilled(t, "feat!: alpha\n\nWhy.\n\nBREAKING CHANGE: v1 is gone.", map[string]string{
		"both":     "«Why.\n»## Type\n- [ ] Fix\n- [« →x»] Feature\n- [« →x»] Breaking change\n## Breaking changes\n«- v1 is gone.»",
		"only one": "«Why.\n»## Type\nPick one.\n- [ ] Fix\n- [ ] Feature\n- [« →x»] Breaking change\n## Breaking changes\n«- v1 is gone.»",
		"yes":      "«Why.\n»## Type\n- [ ] Fix\n- [ ] Feature (non-breaking)\n## Breaking?\n- [« →x»] Yes\n- [ ] No\n<!-- How? -->\n«- v1 is gone.»",
	})
	const choice = "«Why.\n»## Type\n- [ ] Bug fix\n- [ ] Feature\n## Breaking change?\n- [ ] Yes\n- [ ] No"
	checkFilled(t, "Parse dates\n\nWhy.", map[string]string{"in doubt": choice})
	checkFilled(t, "Fix the parser\n\nWhy.", map[string]string{"by its verb": strings.Replace(choice, "[ ] Bug", "[« →x»] Bug", 1)})
}

const form = "## Summary\n\nFixes #\n\n## Type\n- [ ] Bug fix\n- [ ] Feature\n- [ ] Chore\n\n## Breaking changes\n\n## Test plan\n\n## Checklist\n- [ ] Tests pass\n"

func (p *pull) has(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		unwanted, negated := strings.CutPrefix(text, "!")
		if strings.Contains(p.body, unwanted) == negated {
			p.t.Errorf("%q does not hold for\n%s", text, p.body)
		}
	}
}

func grown() compose.Input {
	in := crashFix(form, "feat!: alpha\n\nBecause.\n\nFixes #12\nFixes #13")
	in.Files = append(in.Files, file("app/b_test.go", 1))
	return in
}

func TestARerunGivesWhatAFirstRunWould(t *testing.T) {
	first, bare := crashFix(form, "fix: alpha\n\nWhy.\n\nFixes #12"), branch("Parse dates")
	bare.RepoTemplate = form
	p := open(t, first)
	for _, in := range []compose.Input{grown(), bare, first} {
		equal(t, "notes", len(p.run(in).Notes), 0)
		equal(t, "body", p.body, text(t, in).Body.String())
	}
	p.body = strings.ReplaceAll(p.body, "\n", "\r\n")
	p.run(grown())
	equal(t, "after CRLF", strings.ReplaceAll(p.body, "\r", ""), text(t, grown()).Body.String())
}

func TestAnswersYieldToPeople(t *testing.T) {
	first := crashFix(form, "fix: alpha\n\nWhy.\n\nFixes #12")
	for name, c := range map[string]struct {
		old, edited string
		want        []string
	}{
		"box cleared":  {"[x] Bug fix", "[ ] Bug fix", []string{"![x]", "Because."}},
		"box added":    {"[ ] Chore", "[x] Chore", []string{"[x] Bug fix", "[ ] Feature", "[x] Chore"}},
		"vouched":      {"[ ] Tests pass", "[x] Tests pass", []string{"[x] Tests pass", "[x] Feature", "[ ] Bug fix"}},
		"issue":        {"Fixes #12", "Part of #12", []string{"Part of #12", "\nFixes #13\n", "!Fixes #12"}},
		"tests edited": {"Tests added or changed:", "Ran these by hand:", []string{"Ran these by hand:", "!b_test.go", "Because."}},
		"description":  {"Why.", "My words.", []string{"My words.", "!Because.", "b_test.go"}},
		"own text":     {"## Checklist", "Tried on staging.\n\n## Checklist", []string{"Tried on staging.", "b_test.go"}},
		"heading gone": {"## Breaking changes\n", "", []string{"### Breaking changes\n\n- alpha"}},
		"own heading":  {"## Checklist", "## Motivation\nMine.\n\n## Checklist", []string{"## Motivation\nMine.\n\n## Checklist"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, first)
			p.edit(c.old, c.edited)
			equal(t, "unchanged", unchanged(p.run(first)), true)
			p.run(grown())
			p.has(c.want...)
		})
	}

	p := open(t, first)
	p.body = regexp.MustCompile(`(?s)<!-- git-zerg:tests.*/tests -->`).ReplaceAllString(p.body, "")
	p.run(grown())
	p.has("!_test.go", "Because.")
}

func TestARerunWithoutTheChosenTemplateChangesNothing(t *testing.T) {
	in := grown()
	p := open(t, in)
	for _, in.RepoTemplate = range []string{"", "## Other\n\nCloses #"} {
		equal(t, in.RepoTemplate, unchanged(p.run(in)), true)
	}
}

func TestADraftBringsItsAnswers(t *testing.T) {
	p := open(t, crashFix(form, "fix: alpha\n\nWhy.\n\nFixes #12"))
	p.edit("[ ] Tests pass", "[x] Tests pass")
	equal(t, "notes", len(p.run(sent(t, grown(), "Tests added or changed:", "Mine:")).Notes), 0)
	p.has("Because.", "Fixes #12, Fixes #13", "[x] Feature", "[ ] Bug fix", "Mine:", "b_test.go", "[x] Tests pass")
	p.run(crashFix(form, "fix: alpha"))
	p.has("Mine:")
}

func TestSummaryStays(t *testing.T) {
	for _, template := range []string{"", form, "## What\n## Why\n"} {
		in, later := crashFix(template, "fix: alpha\n\nIn the commit."), crashFix(template, "fix: beta\n\nIn the commit.\n\nFixes #1")
		in.Summary = new("For <small-x> \x1b[1musers\x1b[0m, cc @ann.")
		const words = "For &lt;small-x> users, cc @ann."
		p := open(t, in)
		p.run(later)
		p.has(words, "Fixes #1", "</summary>\n\n**fix: beta**\n\nIn the commit.")
		equal(t, "under its heading", strings.Contains(compose.WithoutMarkers(p.body), "## Why\n\n"+words), strings.Contains(template, "Why"))

		p.edit("cc @ann", "cc @bob")
		p.run(later)
		p.run(in)
		p.has("cc @bob")
		later.Summary = new("Other words.")
		noted(t, p.run(later), `kept the part on "summary"`)
		p.has("cc @bob")
		p.edit("cc @bob", "cc @ann")
		p.run(later)
		p.has("Other words.", "!cc @")
		later.Summary = new("")
		p.run(later)
		later.Summary = nil
		p.shows(shown(t, later))
	}
}

func TestStackList(t *testing.T) {
	stack := []compose.StackEntry{{Ref: "#1", Branch: "lower"}, {Ref: "#2", Branch: "topic", Current: true}, {Branch: "upper"}}
	const list = "1. #1 `lower`\n2. #2 `topic` ← **this pull request**\n3. `upper`\n"
	given := branch("fix: alpha")
	given.Body = new("Mine.")
	for _, in := range []compose.Input{branch("fix: alpha"), grown(), given} {
		p := open(t, in)
		plain := p.body
		send := func(composed compose.Text, overwrite bool) bool {
			u := composed.Update(p.title, onServer(p.body), overwrite)
			if u.Body != nil {
				p.body = u.Body.String()
			}
			return u.Body != nil
		}
		send(text(t, in).WithStack(stack), false)
		p.has(list)
		equal(t, "as if created so", p.body, text(t, in).WithStack(stack).Body.String())
		equal(t, "the same stack edits", send(text(t, in).WithStack(stack), false), false)
		equal(t, "a plain run edits", send(text(t, in), false), false)
		equal(t, "a plain overwrite edits", send(text(t, in), true), false)
		send(text(t, in).WithStack(stack[1:2]), false)
		equal(t, "without the list", p.body, plain)
	}
}

// FuzzTemplate checks that whatever a template holds, a rerun settles at once.
func FuzzTemplate(f *testing.F) {
	for _, seed := range append(fuzzSeeds, form, "**Why** (a)\n- \n<h2>Tests</h2>\n|Bug fix?|yes/no\nIssue: N/A <!--") {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, template string) {
		in, later := crashFix(template, "fix: alpha\n\nWhy.\n\nFixes #12"), grown()
		if _, err := compose.New(withDialect(in)); err != nil {
			return
		}
		p := open(t, in)
		equal(t, "unchanged", unchanged(p.run(in)), true)
		later.RepoTemplate = template
		p.run(later)
		p.has("Because.", "#13")
	})
}
