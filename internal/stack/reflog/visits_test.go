package reflog

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

func TestVisits(t *testing.T) {
	const log = `M clone: from somewhere
M checkout: moving from main to lower
A commit: add a
M rebase (start): checkout main
X rebase (pick): add a
B rebase (finish): returning to refs/heads/lower
M rebase (start): checkout main
C rebase (finish): returning to refs/heads/upper
D commit (amend): add c
M checkout: moving from upper to main`
	var head []git.ReflogEntry
	for line := range strings.SplitSeq(log, "\n") {
		id, message, _ := strings.Cut(line, " ")
		head = slices.Insert(head, 0, git.ReflogEntry{ID: object.ID(id), Message: message})
	}
	got := ""
	for _, visit := range Visits(head) {
		got += fmt.Sprintf(" %s:", visit.Branch)
		for _, move := range visit.Moves {
			got += string(move.ID)
		}
	}
	if want := " main:M lower:MAB upper:CD"; got != want {
		t.Errorf("got%s, want%s", got, want)
	}
}
