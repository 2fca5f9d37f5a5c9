package compose_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge/github"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

func file(path string, added int) compose.File { return compose.File{Path: path, Added: added} }

var gitHub = github.Provider{}.Dialect()

// written counts the lines that the commits of all tests have added or removed.
var written int

// commit changes lines that no other commit is near, so it follows up on none.
func commit(message string, files ...compose.File) classify.Commit {
	lines := func(n int) (text []string) {
		for range n {
			written++
			text = append(text, fmt.Sprint("line ", written))
		}
		return text
	}
	c := classify.Commit{Message: message}
	for _, f := range files {
		written += 100
		hunk := classify.Hunk{Start: 2 * written, Removed: lines(f.Deleted), Added: lines(f.Added)}
		c.Changes = append(c.Changes, classify.Change{Path: f.Path, Old: "old", New: "new", Hunks: []classify.Hunk{hunk}})
	}
	return c
}

// inverse exactly undoes a commit.
func inverse(message string, of classify.Commit) classify.Commit {
	c := classify.Commit{Message: message}
	for _, change := range of.Changes {
		h := change.Hunks[0]
		change.Hunks = []classify.Hunk{{Start: h.Start, Removed: h.Added, Added: h.Removed}}
		c.Changes = append(c.Changes, change)
	}
	return c
}

// branch returns commits with these messages, each of which changes a line of code.
func branch(messages ...string) compose.Input {
	in := compose.Input{Branch: "topic", Dialect: gitHub}
	for _, message := range messages {
		in.Commits = append(in.Commits, commit(message, file("app/main.go", 1)))
	}
	return in
}

func withDialect(in compose.Input) compose.Input {
	if in.Dialect.Name == "" {
		in.Dialect = gitHub
	}
	return in
}

func text(t testing.TB, in compose.Input) compose.Text {
	t.Helper()
	composed, err := compose.New(withDialect(in))
	if err != nil {
		t.Fatal(err)
	}
	return composed
}

// shown returns the body without its markers.
func shown(t testing.TB, in compose.Input) string {
	t.Helper()
	return compose.WithoutMarkers(text(t, in).Body.String())
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	content, err := textfile.Read("testdata/"+name, textfile.MaxSize)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n--- got\n%v\n--- want\n%v", what, got, want)
	}
}

func login(commits ...classify.Commit) compose.Input {
	return compose.Input{
		Commits: commits, Branch: "feat/7-login", RepoTemplate: "## What\n\n## Checklist\n- [ ] tests\n",
		Files: []compose.File{file("auth/login.go", 7), file("auth/login_test.go", 1), file("cache/lru.go", 9), file("docs/login.md", 2), file("go.sum", 40)},
		Specs: []compose.Link{{Name: "design.md", URL: "https://example.com/specs/log (in)/design.md"}},
	}
}

func tidyLogin() compose.Input {
	return login(
		commit("feat(auth): add login\n\nSessions need a user.\nFixes #12\n\nAlso covers the empty password.\n\nSigned-off-by: A <a@example.com>", file("auth/login.go", 7)),
		commit("feat(cache): add LRU<K,V> & eviction", file("cache/lru.go", 9)),
		commit("docs: explain login and logout\n\nCovers both flows.", file("docs/login.md", 2)),
	)
}

// The fixture also pins two stored formats: the draft and the markers.
func TestDraftOfABranch(t *testing.T) {
	debug := commit("add debug output\n\nCloses #99", file("debug.go", 500))
	messy := login(
		commit("feat(auth): add login\n\nSessions need a user.\nFixes #12\n\nSigned-off-by: A <a@example.com>", file("auth/login.go", 6)),
		commit("feat(cache): add LRU<K,V> & eviction", file("cache/lru.go", 8)),
		commit("WIP", file("auth/login.go", 1)),
		commit("fixup! feat(cache): add LRU\n\nnot for the reader", file("cache/lru.go", 1)),
		commit("docs: explain login", file("docs/login.md", 2)),
		commit("squash! feat(auth): add login\n\nAlso covers the empty password."),
		commit("amend! docs: explain login\n\ndocs: explain login and logout\n\nCovers both flows."),
		debug, inverse(`Revert "add debug output"`, debug),
		commit("address review comments"),
	)
	for name, in := range map[string]compose.Input{"tidy": tidyLogin(), "messy": messy} {
		composed := text(t, in)
		draft := compose.FormatDraft(composed.Title, composed.Body)
		if os.Getenv("ZERG_TEST_UPDATE") != "" {
			if err := os.WriteFile("testdata/draft.md", []byte(draft), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		equal(t, name, draft, fixture(t, "draft.md"))
	}
}

func TestTitle(t *testing.T) {
	code, test := file("app/a.go", 10), file("app/a_test.go", 900)
	added := commit("feat: a", code)
	removed := inverse(`Revert "feat: a"`, added)
	for _, c := range []struct {
		want, branch string
		commits      []classify.Commit
	}{
		{"feat: b", "", []classify.Commit{commit("test: a", test), commit("fix: c", code, code), commit("feat: b", code)}},
		{"fix!: b", "", []classify.Commit{commit("feat: a", code), commit("fix!: b", code)}},
		{"fix: smaller", "", []classify.Commit{commit("fix: smaller", code), commit("fix: larger", code, code)}},
		{"Parse dates", "", []classify.Commit{commit("Parse dates", code), commit("Simplify the parser", file("app/b.go", 200))}},
		{"fix: first", "", []classify.Commit{commit("fix: first", code), commit("fix: second", code)}},
		{"Retry uploads", "me/uploads", []classify.Commit{commit("Extract a client", code, code), commit("Retry uploads", code)}},
		{"Parse dates", "", []classify.Commit{commit("doc: reword comments", code, code), commit("Cover dates", test), commit("Parse dates", code)}},
		{"feat: a", "", []classify.Commit{commit("feat: a", code), commit(`Revert "feat: a"`, compose.File{Deleted: 1})}},
		{"feat: a", "", []classify.Commit{added, removed, inverse(`Revert "Revert "feat: a""`, removed)}},
		{"fix: slow start", "fix/12-slow-start", []classify.Commit{commit("wip", code), commit("", code)}},
		{"Über uns", "me/über_uns", []classify.Commit{commit("fixup! gone", code)}},
		{"Parse dates", "", []classify.Commit{commit("Parse dates", code), commit("Simplify the parser", code, code, code)}},
		{"Parse dates", "", []classify.Commit{commit("Export a helper", file("app/b.go", 1)), commit("Parse dates", code, code)}},
		{"Parse dates", "", []classify.Commit{commit("wip: fix typo", code), commit("[WIP] Parse dates", code)}},
		{"ABC-123 login page", "me/ABC-123-login-page", []classify.Commit{commit("wip", code)}},
		{"K8S-123 login page", "me/K8S-123-login-page", []classify.Commit{commit("wip", code)}},
		{"Update app/", "patch-1", []classify.Commit{commit("typo", code)}},
	} {
		in := compose.Input{Commits: c.commits, Branch: c.branch, Files: []compose.File{code}}
		equal(t, "title", text(t, in).Title.String(), c.want)
	}
}

func TestOneCommitGivesAShortBody(t *testing.T) {
	for message, want := range map[string]string{
		"fix: alpha": "fix: alpha",
		"fix: alpha\n\nWhy, as in #3.\n\nRefs: #4":              "Why, as in #3.\n\nRelated: #4",
		"fix: alpha\n\nNote: rare.\nChange-Id: I123":            "Note: rare.",
		"fix: alpha\n\nFollow-up: drop the flag\nAcked-by: B C": "Follow-up: drop the flag",
		"fix: alpha\n\nThis is what it\nfixes #3.":              "This is what it\nfixes #3.\n\nFixes #3",
		"fix: alpha\n\nRun:\n\n    Fixes #3\n\n\n    @b":        "Run:\n\n    Fixes #3\n\n\n    @b",

		"feat!: drop v1": "feat!: drop v1\n\n### Breaking changes\n\n- drop v1",
		"feat: a\n\nWhy.\n\nBREAKING CHANGE: `v1` is\ngone.\n\nCloses #1": "Why.\n\n### Breaking changes\n\n- `v1` is gone.\n\nCloses #1",
	} {
		in := branch(message)
		in.Files = []compose.File{file("app/main.go", 1)}
		equal(t, message, shown(t, in), want)
	}
}

func TestIssues(t *testing.T) {
	for _, c := range [][3]string{
		{"topic", "FIXED: #1, closes o/r#2 and resolve GH-3", "Fixes #1\nCloses o/r#2\nResolves #3"},
		{"topic", "Fixes #1, #2", "Fixes #1\n\nRelated: #2"},
		{"topic", "It (fixes https://github.com/o/r/issues/4).", "Fixes https://github.com/o/r/issues/4"},
		{"topic", "This does not fix #5.", "Related: #5"},
		{"topic", "* Windows fixes (#5)", "Related: #5"},
		{"topic", "Not `fixes #6`, &#38;, a#7, #8b or #000.", ""},
		{"12-login", "Fixes #12", "Fixes #12"},
		{"fix/12-login", "", "Related: #12"},
		{"me/issue_12", "", "Related: #12"},
		{"fix-#12", "", "Related: #12"},
		{"utf-8", "", ""},
		{"hotfix/2024-01-02", "", ""},
		{"v1.2", "", ""},
		{"feat/2fa", "", ""},
	} {
		in := branch("Parse dates\n\n"+c[1], "Print dates")
		in.Branch = c[0]
		_, issues, _ := strings.Cut(shown(t, in), "### Issues\n\n")
		equal(t, c[0]+" "+c[1], issues, c[2])
	}
}

func TestSizeLeavesOutGeneratedFiles(t *testing.T) {
	files := []compose.File{
		{Path: "a.go", Added: 3, Deleted: 4}, file("lock/lock.go", 1), {Path: "api.go", Added: 100, Generated: true},
		file("web/package-lock.json", 100), file("Cargo.lock", 100), file("vendor/x/y.go", 100), file("a.pb.go", 100),
	}
	equal(t, "size", compose.Size(files), 8)
}

func TestTableStaysShort(t *testing.T) {
	in := branch("wip")
	for i := range 20 {
		in.Files = append(in.Files, file(fmt.Sprintf("internal/p|%d/a.go", i), i))
	}
	body := shown(t, in)
	equal(t, "rows", strings.Count(body, "\n"), 9)
	if !strings.Contains(body, "| `internal/p\\|19/` | 1 | +19 |") || !strings.HasSuffix(body, "| elsewhere | 13 | +78 |") {
		t.Error(body)
	}
}

func TestLabels(t *testing.T) {
	composed := text(t, branch("feat!: a", "fix: b", "docs: c", "perf: d", "style: lint"))
	got := composed.Labels([]string{"feature", "Enhancement", "kind/bug", "📖 docs", "breaking-change", "style", "not a bug"})
	if want := []string{"Enhancement", "kind/bug", "📖 docs", "breaking-change"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	equal(t, "without types", text(t, branch("Parse dates")).SuggestsLabels(), false)
}

func TestRepoTemplate(t *testing.T) {
	for _, want := range []string{
		"## Type of change\n- [ ] fix\n\n## Description\n<!-- Say\n\n## why -->\n\nPlease explain.\n\nOURS\n\nFixes # (issue)\n\n## Tests",
		"### Why\n\n### What changed?\n\nOURS\n\nCheck these:\n- [ ] docs",
		"Summary\n-------\n\nOURS\n\nNotes\n-----",
		"**What this PR does**:\n\nOURS\n\n**Release note**:\n```\n## Summary\n```",
		"OURS\n\n<!-- Thanks! -->\n## Checklist\n- [ ] cc @org/team",
		"## Summary\n\nOURS",
		"## Description <!-- not of the tests -->\n\nOURS\n\n## Other details",
		"**Description:** <!-- say -->\n\nOURS\n\n**Testing:**",
		"Description:\n\nOURS\n\nTesting:",
		"## What does this do?\n\nOURS\n\n## Risk summary",
		"## Description of the issue\n\n## Proposed changes\n\nOURS",
		"## Why\n\n## 1. :memo: Describe your changes\n\nOURS\n\n## What else",
		"## Checklist\n\n## Executive summary\n\nOURS",
		"## 概要\n\nOURS\n\n## テスト",
	} {
		in := branch("OURS")
		in.RepoTemplate = strings.Replace(strings.Replace(want, "OURS\n\n", "", 1), "OURS", "", 1)
		equal(t, "body", shown(t, in), want)
	}

	in := branch("feat: a", "feat: b")
	in.RepoTemplate = "### Summary\n<script>x</script>\n\n## Next\n```"
	equal(t, "escaped and nested", shown(t, in), "### Summary\n&lt;script>x&lt;/script>\n\n#### Features\n\n- a\n- b\n\n## Next\n```\n```")
}

func TestGoTemplate(t *testing.T) {
	in := branch("feat(x): <b>a|b</b> @c", "fix: d")
	in.GoTemplate = "<script>{{range .Changes}} {{cell .Description}}{{end}} cc @e"
	equal(t, "body", shown(t, in), "&lt;script> &lt;b>a\\|b&lt;/b> @\u200bc d cc @e")

	for template, cause := range map[string]string{
		"{{.Nope}}": "Nope", "a\n{{if}}": "body:2", "{{range 9999999}}text{{end}}": "more than 1048576 bytes",
	} {
		in.GoTemplate = template
		if _, err := compose.New(in); !errors.Is(err, failure.Usage) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v, want a usage error with %q", template, err, cause)
		}
	}
}

func TestLimits(t *testing.T) {
	many := branch()
	for i := range 3000 {
		many.Commits = append(many.Commits, commit(fmt.Sprintf("feat: part %d %s\n\n%s\n\nFixes #%d", i, strings.Repeat("<b>", 200), strings.Repeat("Why. ", 100+i%2), i/100+1)))
	}
	template := branch("fix: alpha\n\nFixes #30")
	template.RepoTemplate = strings.Repeat("- [ ] item\n", 9000)
	for name, in := range map[string]compose.Input{
		"many commits": many,
		"long message": branch("fix: alpha\n\n```\n" + strings.Repeat("日本語\n", 90_000) + "```\n\nThis fixes #30."),
		"escapes grow": branch("fix: alpha\n\n" + strings.Repeat("<b>", 20_000) + "\n\nThis fixes #30."),
		"given body":   {Title: "a", Body: new("<details>\n\n" + strings.Repeat("word ", 20_000) + "\n\n</details>\n\nThis fixes #30.")},
		"template":     template,
	} {
		body := text(t, in).Body.String()
		if len(body) > gitHub.MaxBody || len(body) < gitHub.MaxBody/2 || !strings.Contains(body, "\nFixes #30\n") || !strings.Contains(body, "_Left out ") {
			t.Errorf("%s: %d bytes, ending in %q", name, len(body), body[max(0, len(body)-400):])
		}
		equal(t, name+": folds", strings.Count(body, "<details>"), strings.Count(body, "</details>"))
		equal(t, name+": rerun", update(t, in, "", body).Body == nil, true)
	}
}

// BenchmarkNew shows that time grows no faster than the number of commits.
func BenchmarkNew(b *testing.B) {
	for _, n := range []int{50, 500, 5000} {
		in := compose.Input{Branch: "feat/login", RepoTemplate: "## What\n\n## Checklist\n- [ ] tests\n"}
		for i := range n {
			f := file(fmt.Sprintf("internal/p%d/f%d.go", i%20, i), 10)
			in.Files = append(in.Files, f)
			in.Commits = append(in.Commits, commit(fmt.Sprintf("feat(p%d): add `Vec<T>` %d\n\nBecause a < b in part %[2]d.\n\nFixes #%[2]d", i%20, i+1), f))
		}
		b.Run(fmt.Sprint(n, "commits"), func(b *testing.B) {
			for b.Loop() {
				text(b, in)
			}
		})
	}
}

func TestBodyLeavesOutBoilerplate(t *testing.T) {
	equal(t, "squash merge", shown(t, branch("fix: quote args (#7)\n\n* fix: quote args\n\nThey were split.")), "They were split.")
	equal(t, "Dependabot", shown(t, branch("build: bump x\n\nBumps x.\n\n---\nupdated-dependencies:\n- dependency-name: x\n...\n\nAnd y.")), "Bumps x.\n\nAnd y.")
}

func TestBodyLeavesOutGitsListOfConflicts(t *testing.T) {
	equal(t, "body", shown(t, branch("fix: alpha\n\nWhy.\n\n# Conflicts:\n#\ta.go\n#\tb.go\n\nAnd how.")), "Why.\n\nAnd how.")
}

func TestASharedEndingIsShownOnce(t *testing.T) {
	const signed, code = "\n\nMade with a tool.", "\n\n```\nmake\n\nmake test\n```"
	body := shown(t, branch("fix: beta\n\nHow."+signed, "feat: alpha\n\nWhy."+signed, "fix: gamma"+signed))
	if !strings.HasPrefix(body, "Why."+signed+"\n\n**fix: beta**\n\nHow.\n\n### Features") {
		t.Error(body)
	}
	body = shown(t, branch("feat: alpha\n\nWhy."+code, "fix: beta\n\nHow."+code))
	equal(t, "whole blocks of code", strings.Count(body, code), 2)
	body = shown(t, branch("feat: alpha\n\nTried on:\n\nLinux", "fix: beta\n\nSeen on:\n\nLinux"))
	equal(t, "what a colon announces", strings.Count(body, "Linux"), 2)
}

func TestASubtreesLogIsNotOurs(t *testing.T) {
	in := branch("Upgrade the parser")
	in.Commits = slices.Insert(in.Commits, 0, commit("Squashed 'deps/p/' changes from 1111111..2222222\n\n2222222 Stop a crash, fixes #7\n\n"+
		"git-subtree-dir: deps/p\ngit-subtree-split: 2222222", file("p.c", 900)))
	equal(t, "title", text(t, in).Title.String(), "Upgrade the parser")
	equal(t, "body", shown(t, in), "### Changes\n\n- Squashed 'deps/p/' changes from 1111111..2222222\n- Upgrade the parser")
}

func TestAWrappedSubjectIsJoined(t *testing.T) {
	const long = "Make the parser accept a trailing comma in lists and"
	for message, want := range map[string]string{
		long + "\nin maps\n\nWhy.":      long + " in maps",
		"Issue 9:\nAccept commas":       "Issue 9: Accept commas",
		"Accept commas\nthey are valid": "Accept commas",
		"Accept these:\n- commas":       "Accept these:",
		long + " maps\nThey are valid.": long + " maps",
		long + " maps\nfixes #9":        long + " maps",
	} {
		equal(t, message, text(t, branch(message)).Title.String(), want)
	}
}

func TestLongProseOfALesserCommitIsFolded(t *testing.T) {
	body := shown(t, branch("feat: alpha\n\nWhy.", "perf: beta\n\n"+strings.Repeat("A figure.\n", 40)))
	open, folded, _ := strings.Cut(body, "<details>")
	if strings.Contains(open, "A figure.") || strings.Count(folded, "A figure.") != 40 {
		t.Errorf("the figures are not folded away:\n%s", body)
	}
}

func TestAWorkflowIsNoTest(t *testing.T) {
	in := branch("feat: alpha", "ci: beta")
	in.Files = []compose.File{file(".github/workflows/tests.yaml", 1), file(".github/workflows/lint.yaml", 1)}
	if body := shown(t, in); !strings.Contains(body, "| `.github/` | 2 | +2 |") {
		t.Errorf("the workflows are not in one row:\n%s", body)
	}
}
