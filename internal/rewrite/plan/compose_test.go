package plan_test

import (
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

func TestAConventionalReplacementIsNoTrailer(t *testing.T) {
	lead := &object.Commit{Message: "old\n\nFixes: #1\n"}
	for replacement, want := range map[string]string{
		"fix: new\n":                "fix: new\n\nFixes: #1\n",
		"fix: new\n\nAcked-by: B\n": "fix: new\n\nAcked-by: B\nFixes: #1\n",
	} {
		amend := plan.Fold{Commit: &object.Commit{Message: "amend! old\n\n" + replacement}, Keep: plan.Replace}
		if got := plan.Compose(lead.Text(), lead, []plan.Fold{amend}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
