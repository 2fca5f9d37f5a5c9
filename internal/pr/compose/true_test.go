package compose_test

import (
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/classify"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
)

func TestNoTitleFromAnAside(t *testing.T) {
	remark := commit("fix: explain the retry", file("app/retry.go", 2))
	remark.Changes[0].Hunks[0].Added = []string{"// The gauge drops the first call.", "//"}
	upgrade, step := commit("chore: upgrade the tool", file("tool.js", 3000)),
		commit("feat: add a step", file("smoke.js", 25))
	for _, c := range []struct {
		want    string
		commits []classify.Commit
	}{
		{"chore: upgrade the tool", []classify.Commit{upgrade, step}},
		{"chore: upgrade the tool", []classify.Commit{step, upgrade}},
		{"feat: add a step", []classify.Commit{step, commit("test: cover the step", file("smoke.test.js", 3000))}},
		{"feat: add a step", []classify.Commit{commit("style: indent with tabs", file("tool.js", 3000)), step}},
		{"Wait between calls", []classify.Commit{remark, commit("Wait between calls", file("app/call.go", 3))}},
		{"refactor: share the client", []classify.Commit{commit("refactor: share the client", file("app/call.go", 9)),
			remark}},
	} {
		equal(t, "title", text(t, compose.Input{Commits: c.commits}).Title.String(), c.want)
	}
}

func TestOnlyTestsAreListedAsTests(t *testing.T) {
	var files []compose.File
	for path := range strings.FieldsSeq("app/a.go tests/README.md tests/pytest.ini e2e/playwright.config.ts " +
		"tests/.eslintrc tests/package.json tests/test_config.py") {
		files = append(files, file(path, 5))
	}
	body := shown(t, compose.Input{Commits: []classify.Commit{commit("Parse dates", files...)}, Files: files})
	_, listed, _ := strings.Cut(body, "Tests")
	equal(t, "tests", strings.TrimSpace(listed[strings.Index(listed, "\n"):]), "- `tests/test_config.py`")
}

func TestNoSubjectStandsOverNothing(t *testing.T) {
	body := shown(t, compose.Input{Commits: []classify.Commit{
		commit("Parse dates\n\nThey came as text.", file("app/a.go", 30)),
		commit("Print dates\n\nThey came as text.", file("app/b.go", 30)),
		commit("Sort dates\n\nCo-authored-by: Bea <bea@example.com>", file("app/c.go", 30)),
	}})
	if strings.Contains(body, "**") {
		t.Errorf("a bold subject has nothing under it:\n%s", body)
	}
}
