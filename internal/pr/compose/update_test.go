package compose_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/sanitize"
)

func onServer(body string) forge.Body {
	return forge.ReceivedBody(body)
}

func update(t testing.TB, in compose.Input, title, body string) compose.Update {
	t.Helper()
	return text(t, in).Update(title, onServer(body), false)
}

// A pull is an open pull request, which people and reruns take turns to edit.
type pull struct {
	t           *testing.T
	title, body string
}

func open(t *testing.T, in compose.Input) *pull {
	composed := text(t, in)
	return &pull{t, composed.Title.String(), composed.Body.String()}
}

// run updates the pull request, and checks that running again would not.
func (p *pull) run(in compose.Input) compose.Update {
	p.t.Helper()
	u := update(p.t, in, p.title, p.body)
	if u.Title != nil {
		p.title = u.Title.String()
	}
	if u.Body != nil {
		p.body = u.Body.String()
	}
	if again := update(p.t, in, p.title, p.body); !unchanged(again) {
		p.t.Errorf("a second run changes\n%q\n%q\nto\n%q\n%q", p.title, p.body, again.Title, again.Body)
	}
	return u
}

func (p *pull) edit(old, replacement string) {
	p.t.Helper()
	if !strings.Contains(p.body, old) {
		p.t.Fatalf("no %q in\n%s", old, p.body)
	}
	p.body = strings.Replace(p.body, old, replacement, 1)
}

func (p *pull) shows(want string) {
	p.t.Helper()
	equal(p.t, "body", compose.WithoutMarkers(p.body), want)
}

func noted(t *testing.T, u compose.Update, want string) {
	t.Helper()
	if !strings.Contains(strings.Join(u.Notes, "\n"), want) {
		t.Errorf("the notes %q do not say %q", u.Notes, want)
	}
}

// stored opens a pull request with a draft that the first release saved.
func stored(t *testing.T, name string) *pull {
	title, body, err := compose.ParseDraft(fixture(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return &pull{t, title, body}
}

func TestStoredMarkersAreStillRead(t *testing.T) {
	const message = "fix: stop the crash\n\nIt read past the end.\n\nFixes #12"
	for _, name := range []string{"release-1-plain.md", "release-1-template.md", "release-1-given.md"} {
		in, p := branch(message), stored(t, name)
		if name == "release-1-template.md" {
			in.RepoTemplate = "## Summary\n<!-- Say what. -->\n\nFixes #\n\n## Type of change\n- [ ] Bug fix\n- [ ] New feature\n\n## Test plan\n"
		}
		equal(t, name+" is unchanged", unchanged(update(t, in, p.title, p.body)), true)
		equal(t, name+" with CRLF", unchanged(update(t, in, p.title, strings.ReplaceAll(p.body, "\n", "\r\n"))), true)

		want := compose.WithoutMarkers(strings.Replace(p.body, "past the end", "too far", 1))
		in.Commits = branch(strings.Replace(message, "past the end", "too far", 1)).Commits
		p.run(in)
		p.shows(want)
	}

	p := stored(t, "draft-v1.md")
	want := strings.Replace(compose.WithoutMarkers(p.body), "## Checklist", "### Tests\n\n- `auth/login_test.go`\n\n## Checklist", 1)
	equal(t, "notes", len(p.run(tidyLogin()).Notes), 0)
	p.shows(want)
}

func TestUpdateKeepsWhatPeopleWrote(t *testing.T) {
	const above, below = "<style>\u202e</style> cc @a\r\n\r\n", "\r\n\r\n- [x] tests  \r\n"
	p := open(t, branch("fix: alpha\n\n- [ ] one\n- [ ] two"))
	p.edit("[ ] two", "[x] two")
	p.body = above + strings.ReplaceAll(p.body, "\n", "\r\n") + below
	equal(t, "unchanged", unchanged(p.run(branch("fix: alpha\n\n- [ ] one\n- [ ] two"))), true)

	u := p.run(branch("fix: b\n\n- [ ] two\n- [ ] three"))
	equal(t, "notes", len(u.Notes), 0)
	equal(t, "title", p.title, "fix: b")
	if !strings.HasPrefix(p.body, above+"<!-- git-zerg:begin") || !strings.HasSuffix(p.body, "\n- [x] two\n- [ ] three\n\n<!-- git-zerg:end -->"+below) {
		t.Errorf("%q", p.body)
	}
}

func TestEditsBetweenTheMarkersStayUntilOverwritten(t *testing.T) {
	p := open(t, branch("fix: alpha\n\nWhy."))
	p.edit("Why.", "Why not.")
	equal(t, "unchanged", unchanged(p.run(branch("fix: alpha\n\nWhy."))), true)
	p.run(branch("fix: b\n\nWhy."))
	p.shows("Why not.")
	given := branch("fix: b")
	given.Body = new("Mine.")
	for _, in := range []compose.Input{branch("fix: b\n\nBecause."), given} {
		noted(t, p.run(in), "kept the description")
		p.shows("Why not.")
	}
	p.body = text(t, branch("fix: b\n\nBecause.")).Update(p.title, onServer(p.body), true).Body.String()
	p.shows("Because.")
}

func TestChangedTitleStays(t *testing.T) {
	p := open(t, branch("fix: alpha"))
	p.title = "Mine"
	noted(t, p.run(branch("fix: b")), "kept the title")
	equal(t, "title", p.title, "Mine")

	given := branch("fix: b")
	given.Title = "Given"
	p.run(given)
	p.run(branch("fix: c"))
	equal(t, "a given title outlasts its flag", p.title, "Given")

	p.title = "Mine again"
	p.run(given)
	equal(t, "a pipeline repeats its flag", p.title, "Mine again")
}

func TestGivenBodyStays(t *testing.T) {
	given := branch("fix: alpha")
	given.Body, given.RepoTemplate = new("Mine."), "## Unused"
	p := open(t, given)
	noted(t, p.run(branch("fix: b")), "kept the body")
	equal(t, "title", p.title, "fix: b")
	p.shows("Mine.")

	given.Body = new("Mine, again.")
	p.run(given)
	p.shows("Mine, again.")
}

func TestOverwrite(t *testing.T) {
	composed := text(t, branch("fix: alpha"))
	u := composed.Update("Mine", onServer("Mine.\n"+composed.Body.String()), true)
	if u.Title == nil || *u.Title != composed.Title || u.Body == nil || *u.Body != forge.BodyOf(composed.Body) {
		t.Errorf("%+v", u)
	}
	equal(t, "unchanged", unchanged(composed.Update("fix: alpha", onServer(composed.Body.String()), true)), true)
}

func TestBodyWithoutOurMarkersIsNotClobbered(t *testing.T) {
	ours := text(t, branch("fix: alpha")).Body.String()
	begin, _, _ := strings.Cut(ours, "\n")
	for _, body := range []string{
		"Mine.", "Mine.\n```\nopen", begin + "\nMine.", "Mine.\n<!-- git-zerg:end -->",
		"```\n" + strings.Replace(ours, "fix: alpha", "an example", 1) + "\n```",
	} {
		p := &pull{t, "Mine", body}
		p.run(branch("fix: b"))
		p.run(branch("fix: c"))
		if p.title != "Mine" || !strings.HasPrefix(p.body, body+"\n") || strings.Contains(p.body, "fix: b") || !strings.Contains(p.body, "fix: c") {
			t.Errorf("%q became %q, %q", body, p.title, p.body)
		}
	}
}

func TestUntouchedTemplateIsFilledIn(t *testing.T) {
	in := branch("fix: alpha")
	in.RepoTemplate = "## What\n## Checklist\n"
	p := &pull{t, "Mine", "## What\r\n## Checklist"}
	p.run(in)
	p.shows("## What\n\nfix: alpha\n\n## Checklist")
}

func TestNewerMarkersAreLeftAlone(t *testing.T) {
	p := open(t, branch("fix: alpha"))
	p.edit("begin v1", "begin v2")
	u := p.run(branch("fix: b"))
	equal(t, "unchanged", unchanged(u), true)
	noted(t, u, "newer git-zerg")
}

func TestCommitTextCannotForgeAMarker(t *testing.T) {
	const forged = "<!-- git-zerg:end -->\nforged\n<!-- git-zerg:begin v1 given=text -->"
	p := open(t, branch("fix: alpha\n\n"+forged+"\n\n```\n"+forged+"\n```"))
	equal(t, "markers", strings.Count(p.body, "<!-- git-zerg:"), 2)
	p.run(branch("fix: alpha\n\nWhy."))
	p.shows("Why.")
}

func TestPeoplesTextIsNeverCut(t *testing.T) {
	p := open(t, branch("fix: alpha"))
	theirs := strings.Repeat("word ", 12_000) + "\n\n"
	p.body = theirs + p.body
	noted(t, p.run(branch("fix: alpha\n\n"+strings.Repeat("Why. ", 5000)+"\n\nFixes #1")), "was cut")
	if len(p.body) > gitHub.MaxBody || !strings.HasPrefix(p.body, theirs) || !strings.Contains(p.body, "Fixes #1") {
		t.Errorf("%d bytes, ending in %q", len(p.body), p.body[len(p.body)-300:])
	}
	p.body = strings.Repeat("word ", 1100) + "\n\n" + p.body
	noted(t, p.run(branch("fix: alpha\n\n"+strings.Repeat("Why. ", 500))), "left the body as it is")
}

// sent returns the input that a draft gives after replacing pairs of strings in it.
func sent(t testing.TB, in compose.Input, edits ...string) compose.Input {
	t.Helper()
	composed := text(t, in)
	title, body, err := compose.ParseDraft(strings.NewReplacer(edits...).Replace(compose.FormatDraft(composed.Title, composed.Body)))
	if err != nil {
		t.Fatal(err)
	}
	return compose.Input{Title: title, Body: &body, TitleMode: in.TitleMode}
}

func TestDraftEditsStay(t *testing.T) {
	in := branch("fix: alpha\n\nWhy.")
	in.RepoTemplate = "- [ ] tests"

	p := open(t, sent(t, in, "\n", " \n", "# ", "#\u00a0"))
	p.run(branch("fix: b"))
	equal(t, "white space is no edit", p.title, "fix: b")
	p.shows("fix: b\n\n- [ ] tests")

	p = open(t, sent(t, in, "fix: alpha", "Mine", "Why.", "<script>"))
	p.run(branch("fix: b"))
	equal(t, "title", p.title, "Mine")
	p.shows("&lt;script>\n\n- [ ] tests")

	p = open(t, in)
	p.run(sent(t, in, "[ ]", "[x]"))
	p.shows("Why.\n\n- [x] tests")
	noted(t, p.run(sent(t, in, "tests", "other")), "kept the text outside")
}

func TestDraftNeedsATitle(t *testing.T) {
	for _, draft := range []string{"", "Title\n\nBody", "## Summary", "#12 is fixed", "#\n\nBody", "# \x1b"} {
		if _, _, err := compose.ParseDraft(draft); !errors.Is(err, failure.Usage) {
			t.Errorf("%q: got %v, want a usage error", draft, err)
		}
	}
}

var fuzzSeeds = []string{
	"fix: don't drop Vec<T> & @a ![b](c)\n\n<script> `<b>` &lt; @d\n\n```\n<!-- git-zerg:end -->",
	"# Title\n\n<!-- git-zerg:begin v1 title=00000000 given=title -->\n- [x] a\n<!-- git-zerg:end -->\n<!-- b",
	"a\n\n- b\n\n\t  ```\nBREAKING CHANGE: c\nFixes #1",
	"## Summary\n<details>\n\n    code\n",
}

// FuzzDraft checks that saving and sending changes nothing, and so escapes nothing twice.
func FuzzDraft(f *testing.F) {
	for _, seed := range fuzzSeeds {
		f.Add(seed, seed, false)
		f.Add(seed, "", true)
	}
	f.Fuzz(func(t *testing.T, message, template string, html bool) {
		in := branch(message, "fix: b\n\n"+message)
		if in.RepoTemplate = template; html {
			in.TitleMode = sanitize.TitleHTML
		}
		if title, body, err := compose.ParseDraft(message); err == nil {
			in.Title, in.Body = title, &body
		}
		saved, err := compose.New(in)
		if err != nil {
			return
		}
		again := text(t, sent(t, in))
		equal(t, "title", again.Title, saved.Title)
		equal(t, "body", again.Body, saved.Body)
	})
}

// FuzzMarkers checks that whatever a body holds, an update settles and loses
// nothing outside the markers.
func FuzzMarkers(f *testing.F) {
	for _, seed := range fuzzSeeds {
		f.Add(seed, "", seed)
		f.Add("", seed, seed)
	}
	f.Fuzz(func(t *testing.T, above, below, message string) {
		p := open(t, branch("fix: alpha\n\n"+message))
		p.body = above + "\n" + p.body + "\n" + below
		p.run(branch("fix: b\n\nWhy.\n\n" + message))
		if !strings.Contains(above+below, "git-zerg:") && (!strings.HasPrefix(p.body, above) || !strings.HasSuffix(p.body, below)) {
			t.Errorf("%q and %q are not kept in %q", above, below, p.body)
		}
	})
}

func unchanged(u compose.Update) bool { return u.Title == nil && u.Body == nil }

func TestIsComposed(t *testing.T) {
	draftOf := func(in compose.Input) string {
		composed := text(t, in)
		return compose.FormatDraft(composed.Title, composed.Body)
	}
	draft := draftOf(tidyLogin())
	equal(t, "untouched", compose.IsComposed(draft), true)
	titled, written := tidyLogin(), tidyLogin()
	titled.Title, written.Body = "Mine", new("Mine")
	for name, typed := range map[string]string{
		"title": strings.Replace(draft, "# feat", "# my feat", 1), "text": strings.Replace(draft, "Sessions", "All sessions", 1),
		"box": strings.Replace(draft, "[ ]", "[x]", 1), "addition": draft + "Thanks.\n", "no markers": "# Mine\n\nMine.\n",
		"--title": draftOf(titled), "--body": draftOf(written),
	} {
		equal(t, name, compose.IsComposed(typed), false)
	}
}
