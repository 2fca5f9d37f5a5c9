package planner_test

import (
	"errors"
	"testing"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/rewrite/rewritetest"
)

func newPlanner(s rewritetest.Store, commits ...string) *planner.Planner {
	base := s.Chain(nil, "Start | old.go=1")[0]
	return &planner.Planner{Plan: plan.New(s.Chain(base, commits...)), Repo: s.Repo, Store: s.Store}
}

func pick(p *planner.Planner, positions ...int) (commits []*object.Commit) {
	for _, i := range positions {
		commits = append(commits, p.Commits[i])
	}
	return commits
}

func TestWhatEachPlannerPlans(t *testing.T) {
	s := rewritetest.New(t)
	three := []string{"Add ant | api/a.go=1", "Add bee | web/b.go=1", "Add cat | api/c.go=1"}
	squash := func(at ...int) func(*planner.Planner) error {
		return func(p *planner.Planner) error { return p.Squash(pick(p, at...), "") }
	}
	reorder := func(at ...int) func(*planner.Planner) error {
		return func(p *planner.Planner) error { return p.Reorder(pick(p, at...)) }
	}
	const refused = ""
	for name, c := range map[string]struct {
		commits []string
		edit    func(*planner.Planner) error
		want    string
	}{
		"a squash takes the oldest's place": {three, squash(2, 0), "Add ant + Add cat; Add bee"},
		"one commit goes into its parent":   {three, squash(2), "Add ant; Add bee + Add cat"},
		"the first commit has no parent":    {three, squash(0), refused},
		"a commit is named twice":           {three, squash(1, 1), refused},
		"a reorder keeps the others":        {three, reorder(2, 0), "Add cat; Add bee; Add ant"},
		"one commit has no order":           {three, reorder(1), refused},
		"by area":                           {three, (*planner.Planner).ReorderByArea, "Add ant; Add cat; Add bee"},
		"by area, no commit passes one that has its file": {
			[]string{three[0], three[1], "Add cat | api/c.go=1 | api/d.go=2 | web/b.go=2"},
			(*planner.Planner).ReorderByArea, "Add ant; Add bee; Add cat",
		},
		"related by files": {
			[]string{three[0], three[1], "Feed ant | api/a.go=2"},
			func(p *planner.Planner) error { return p.SquashRelated(time.Hour) }, "Add ant + Feed ant; Add bee",
		},
		"a mark of a mark goes where that one goes": {
			[]string{three[0], three[1], "fixup! Add ant | x=1", "fixup! fixup! Add ant | y=1"},
			func(p *planner.Planner) error { p.SquashMarked(); return nil },
			"Add ant + fixup! Add ant + fixup! fixup! Add ant; Add bee",
		},
	} {
		p := newPlanner(s, c.commits...)
		err := c.edit(p)
		switch got := rewritetest.Outline(p.Plan); {
		case c.want == refused && (!errors.Is(err, failure.Usage) || !p.Untouched()):
			t.Errorf("%s: want a refusal, and got %v with the plan %s", name, err, got)
		case c.want != refused && (err != nil || got != c.want):
			t.Errorf("%s: %v\n got %s\nwant %s", name, err, got, c.want)
		}
	}
}

func TestConventionalSubjects(t *testing.T) {
	s := rewritetest.New(t)
	for commit, want := range map[string]string{
		"Add login. | auth/login.go=1":        "feat(auth): add login",
		"Fix the crash | old.go=2":            "fix: the crash",
		"Make it faster | old.go=2":           "perf: make it faster",
		"Add an example | README.md=1":        "docs: add an example",
		"API keys expire | old.go=2":          "chore: API keys expire",
		"[APP-12] Add login | auth/x.go=1":    "feat(auth): add login (APP-12)",
		"Parser: handle tabs | old.go=2":      "fix(parser): handle tabs",
		"fix(db): Keep it as it is | a/b.c=1": "fix(db): Keep it as it is",
		"wip | old.go=2":                      "wip",
	} {
		p := newPlanner(s, commit)
		if err := p.RewordConventional(); err != nil {
			t.Fatal(err)
		}
		if got := plan.Groups(p.Stretches)[0].Text(); got != want+"\n" {
			t.Errorf("%s: got %q, want %q", commit, got, want)
		}
	}
}
