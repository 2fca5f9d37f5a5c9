package report

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/advice"
)

func TestNoListIsNull(t *testing.T) {
	t.Parallel()
	result := Assemble(Ending{OldTip: "abc"}, Account{Branches: []BranchResult{NewBranchResult("topic", "main", "abc")}})
	data, err := json.Marshal(result)
	if err != nil || strings.Contains(string(data), "null") {
		t.Errorf("got %s, %v", data, err)
	}
	if result.NewTip != "abc" {
		t.Errorf("a branch that stays ends at %q", result.NewTip)
	}
}

func TestHintsAreGivenAsTextAndAsData(t *testing.T) {
	t.Parallel()
	left := []Left{{Reason: "no clear home", Next: advice.Next("", advice.Zerg("rewrite", "squash", "a b"))}}
	notice := advice.Code("behind").Noticef("topic is behind").Next("to catch up", advice.Zerg("sync"))
	result := Assemble(Ending{Notices: []advice.Notice{notice}}, Account{
		Left: left, Branches: []BranchResult{{Left: left}},
		Merges:  advice.Next("to dissolve the merges", advice.Zerg("rewrite", "--linear")),
		Remains: []Remainder{{Where: "the reflogs", Next: advice.Next("", advice.Git("gc"))}},
	})
	text := []string{
		result.Left[0].Hint, result.Branches[0].Left[0].Hint, result.MergesHint, result.Remains[0].Hint, result.Warnings[0],
	}
	if want := []string{
		"git zerg rewrite squash 'a b'", "git zerg rewrite squash 'a b'", "git zerg rewrite --linear", "git gc",
		"topic is behind; to catch up, run: git zerg sync",
	}; !slices.Equal(text, want) {
		t.Errorf("the text is %q, want %q", text, want)
	}
	var next []string
	for _, step := range result.Next {
		next = append(next, step.Why+": "+strings.Join(step.Argv, ","))
	}
	if want := []string{
		"no clear home: git,zerg,rewrite,squash,a b", "to clear the reflogs: git,gc",
		"to dissolve the merges: git,zerg,rewrite,--linear", "to catch up: git,zerg,sync",
	}; !slices.Equal(next, want) {
		t.Errorf("next is %q, want %q", next, want)
	}
}
