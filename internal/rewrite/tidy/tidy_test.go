package tidy_test

import (
	"testing"

	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
	"github.com/git-zerg/git-zerg/internal/rewrite/planner"
	"github.com/git-zerg/git-zerg/internal/rewrite/rewritetest"
	"github.com/git-zerg/git-zerg/internal/rewrite/tidy"
)

func TestWhatATidyPlans(t *testing.T) {
	s := rewritetest.New(t)
	base := s.Chain(nil, "Start | README=hello")[0]
	const apples, beans = "Add apples | a.go=one two three", "Add beans | b.go=four five six"
	for name, c := range map[string]struct {
		commits []string
		want    string
	}{
		"real commits stay": {[]string{apples, beans}, "Add apples; Add beans"},
		"a mark goes to its target, whatever it changes": {
			[]string{apples, beans, "fixup! Add apples | c.go=seven"},
			"Add apples + fixup! Add apples; Add beans",
		},
		"a mark with no target is left": {
			[]string{apples, "fixup! Add corn | c.go=seven"},
			"Add apples; fixup! Add corn; left fixup! Add corn",
		},
		"noise goes to the commit that wrote its lines": {
			[]string{apples, beans, "typo | a.go=one TWO three"},
			"Add apples + typo; Add beans",
		},
		"noise is shared out": {
			[]string{apples, beans, "wip | a.go=one TWO three | b.go=four FIVE six"},
			"Add apples + part of wip; Add beans + part of wip",
		},
		"a revert cancels its commit": {
			[]string{apples, beans, `Revert "Add apples" | a.go=`},
			`Add beans; drop Add apples; drop Revert "Add apples"`,
		},
	} {
		p := &planner.Planner{
			Plan: plan.New(s.Chain(base, c.commits...)),
			Repo: s.Repo, Store: s.Store, Merger: merge.New(s.Repo, s.Store),
		}
		if err := tidy.Plan(t.Context(), p, tidy.Options{}); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := rewritetest.Outline(p.Plan); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}
