package compose_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge/gitea"
	"github.com/git-zerg/git-zerg/internal/forge/gitlab"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
)

// seen returns a body as it is read, with ° for a zero-width space.
func seen(t *testing.T, in compose.Input) string {
	t.Helper()
	return strings.ReplaceAll(compose.WithoutMarkers(text(t, in).Body.String()), "\u200b", "°")
}

func TestOnlyAClearStatementClosesATrackersIssue(t *testing.T) {
	for _, want := range []string{
		"This does not fix° PROJ-1.", "It may help in fixing° PROJ-1, PROJ-2.", "We won't implement° issue AB_C-12.",
		"It says `closes° PROJ-1` there.", "Fixes PROJ-1 for good.", "It is faster. Implements UTF-8 too.",
	} {
		prose := strings.ReplaceAll(want, "°", "")
		in := branch("Add a workaround\n\n" + prose)
		equal(t, "on GitHub", seen(t, in), prose)
		in.Dialect = gitlab.Provider{}.Dialect()
		equal(t, "on GitLab", seen(t, in), want)
	}
	in := branch("Do not fix PROJ-1 yet")
	in.Dialect = gitlab.Provider{}.Dialect()
	equal(t, "title", text(t, in).Title.String(), "Do not fix\u200b PROJ-1 yet")
}

func TestGiteaTemplates(t *testing.T) {
	const form = "## Summary\n\n## Issues\n\nfixes #(issue)\ncloses #(another issue)\n"
	for _, c := range []struct{ top, prose, labels, want string }{
		{"---\nname: Change\nlabels:\n  - one\n  - two\n---\n", "Why.", "[one two]", "## Summary\n\nWhy.\n\n## Issues"},
		{"---\nlabels: one, two\n---\n\n", "Why.\n\nFixes #7", "[one two]", "## Summary\n\nWhy.\n\n## Issues\n\nfixes #7"},
		{"---\nBe kind.\n\n---\n", "Why.", "[]", "---\nBe kind.\n\n---\n## Summary\n\nWhy.\n\n## Issues"},
	} {
		in := branch("Add a\n\n" + c.prose)
		in.Dialect, in.RepoTemplate = gitea.Provider{}.Dialect(), c.top+form
		equal(t, "body", seen(t, in), c.want)
		equal(t, "labels", fmt.Sprint(text(t, in).TemplateLabels), c.labels)
		equal(t, "a rerun changes nothing", unchanged(open(t, in).run(in)), true)
	}
}

func TestGitLabVariables(t *testing.T) {
	in := branch("Add a\n\nWhy.")
	in.Dialect, in.Head, in.Base = gitlab.Provider{}.Dialect(), "@all/topic", "main"
	in.RepoTemplate = "From %{source_branch} to %{target_branch}\n%{co_authored_by}\n"
	equal(t, "alone", seen(t, in), "Why.\n\nFrom @°all/topic to main")
	in.CoAuthors = []string{"Bob <bob@example.com>"}
	equal(t, "with Bob", seen(t, in), "Why.\n\nFrom @°all/topic to main\nCo-authored-by: Bob <bob@example.com>")
}

func TestTheBranchsIssueIsClosedOnce(t *testing.T) {
	for _, c := range []struct{ message, body, want string }{
		{"Add a\n\nWhy.", "", "Why.\n\nCloses #7"},
		{"Add a\n\nWhy.\n\nFixes #7", "", "Why.\n\nFixes #7"},
		{"Add a", "Mine.", "Mine.\n\nCloses #7"},
		{"Add a", "A part of #7.", "A part of #7."},
	} {
		in := branch(c.message)
		if in.Branch, in.Issue = "7-add-a", 7; c.body != "" {
			in.Body = &c.body
		}
		equal(t, "body", seen(t, in), c.want)
	}
}

func TestWordsInTheStackAndTheSummaryStay(t *testing.T) {
	in, entries := branch("Add a"), []compose.StackEntry{{Branch: "a", Current: true}, {Branch: "b"}}
	in.Summary = new("Needed.")
	p := &pull{t, "Add a", text(t, in).WithStack(entries).Body.String()}
	p.edit("`b`", "`b` DO NOT MERGE")
	p.edit("Needed.", "Needed? Bob doubts it.")
	in.Summary = new("Wanted.")
	u := text(t, in).WithStack(append(entries, compose.StackEntry{Branch: "c"})).Update(p.title, onServer(p.body), false)
	if u.Body != nil {
		t.Errorf("the body became\n%s", u.Body)
	}
	noted(t, u, "kept the list of the stack")
	noted(t, u, `kept the part on "summary"`)
}
