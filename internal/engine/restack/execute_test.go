package restack

import (
	"slices"
	"testing"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// line returns branches that each stand on the one before. The tip of each is its name.
func line(names ...string) (branches []*stack.Branch) {
	var parent *stack.Branch
	trunk := stack.Trunk{Name: "main", Tip: "main"}
	for _, name := range names {
		parent = &stack.Branch{Name: name, Tip: object.ID(name), Parent: parent, Trunk: trunk}
		branches = append(branches, parent)
	}
	return branches
}

func TestParentOf(t *testing.T) {
	ended := func(state report.BranchState, tip string) ending {
		return ending{BranchResult: report.BranchResult{State: state, NewTip: tip}}
	}
	for _, test := range []struct {
		name   string
		ended  endings
		named  string
		parent string
		tip    object.ID
	}{
		{"a parent outside the plan", nil, "", "b", "b"},
		{"a parent that has moved", endings{"b": ended(report.BranchMoved, "b2")}, "", "b", "b2"},
		{"a parent that was skipped", endings{"b": ended(report.BranchSkipped, "b")}, "", "b", "b"},
		{
			"a parent that has landed",
			endings{"a": ended(report.BranchMoved, "a2"), "b": ended(report.BranchLanded, "b")}, "", "a", "a2",
		},
		{
			"all below have landed",
			endings{"a": ended(report.BranchLanded, "a"), "b": ended(report.BranchLanded, "b")}, "", "main", "main",
		},
		{"a new branch", endings{"new": ended(report.BranchCreated, "n")}, "new", "new", "n"},
		{"the trunk, by name", nil, "main", "main", "main"},
	} {
		parent, place := test.ended.parentOf(&stack.Snapshot{}, line("a", "b", "c")[2], test.named)
		if parent != test.parent || place.Tip != test.tip {
			t.Errorf("%s: got %s at %s, want %s at %s", test.name, parent, place.Tip, test.parent, test.tip)
		}
	}
}

func TestAbove(t *testing.T) {
	for _, test := range []struct {
		name    string
		entries []string
		shared  string
		want    []string
	}{
		{"all above the entry", []string{"b"}, "", []string{"c", "d"}},
		{"not those in the plan", []string{"a", "b", "c"}, "", []string{"d"}},
		{"not a shared branch, nor those on it", []string{"a"}, "c", []string{"b"}},
		{"nothing above the top", []string{"d"}, "", nil},
	} {
		p := Plan{Snapshot: &stack.Snapshot{Branches: line("a", "b", "c", "d")}}
		for _, name := range test.entries {
			p.Entries = append(p.Entries, Entry{Name: name, End: Stay{}})
		}
		for _, b := range p.Snapshot.Branches {
			if b.Name == test.shared {
				b.Owner = stack.OwnerShared
			}
		}
		var got []string
		for _, b := range p.Above() {
			got = append(got, b.Name)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}
