package review

import (
	"context"
	"path"
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Conflict is two branches of which the second to land would conflict with the first.
type Conflict struct {
	Branches [2]string `json:"branches"`
	Paths    []string  `json:"paths"`
}

// change is what one branch does, between two trees.
type change struct {
	branch    *stack.Branch
	base, tip object.ID
	// files are the paths that it changes, and folders all that are above those.
	files, folders map[string]bool
}

// findConflicts merges only the branches that change the same paths.
func findConflicts(ctx context.Context, v view, branches []Branch) ([]Conflict, error) {
	conflicts := []Conflict{}
	var changes []change
	for _, shown := range branches {
		if !shown.Movable || shown.Landed || shown.Commits == 0 {
			continue
		}
		c, err := changeOf(ctx, v, v.Snapshot.Branch(shown.Name))
		if err != nil {
			return nil, err
		}
		for _, earlier := range changes {
			if !earlier.mayClash(c) {
				continue
			}
			merged, err := mergeChanges(v.txn.Store, earlier, c)
			if err != nil {
				return nil, err
			}
			if !merged.Clean {
				both := [2]string{earlier.branch.Name, shown.Name}
				conflicts = append(conflicts, Conflict{both, report.QuotePaths(merged.Paths())})
			}
		}
		changes = append(changes, c)
	}
	return conflicts, nil
}

func changeOf(ctx context.Context, v view, b *stack.Branch) (change, error) {
	below, err := v.Repo.Newest(ctx, v.Snapshot.Graph.Below(b.Own()))
	if err != nil {
		return change{}, err
	}
	ends, err := v.txn.Store.Commits([]object.ID{below[0], b.Tip})
	if err != nil {
		return change{}, err
	}
	c := change{b, ends[0].Tree, ends[1].Tree, map[string]bool{}, map[string]bool{}}
	files, err := v.txn.Store.Diff(c.base, c.tip)
	for _, f := range files {
		c.files[f.Path] = true
		for dir := path.Dir(f.Path); dir != "."; dir = path.Dir(dir) {
			c.folders[dir] = true
		}
	}
	return c, err
}

// mayClash takes a later branch, which may stand on this one but not the other way round.
func (c change) mayClash(later change) bool {
	if c.branch.Trunk.Name != later.branch.Trunk.Name || slices.Contains(later.branch.Lower(), c.branch) {
		return false
	}
	for file := range c.files {
		if later.files[file] || later.folders[file] {
			return true
		}
	}
	for file := range later.files {
		if c.folders[file] {
			return true
		}
	}
	return false
}

// mergeChanges first puts both changes on one base. A merge of the two tips would also
// show what one of them has against the trunk, or against the other's parent.
func mergeChanges(store *odb.Store, a, b change) (git.Merged, error) {
	for _, pair := range [][2]change{{a, b}, {b, a}} {
		stays, moves := pair[0], pair[1]
		moved, err := store.MergeTrees(moves.base, stays.base, moves.tip)
		if err != nil {
			return moved, err
		}
		if moved.Clean {
			return store.MergeTrees(stays.base, stays.tip, moved.Tree)
		}
	}
	return store.MergeCommits(a.branch.Tip, b.branch.Tip)
}
