package catchup

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// ExpectMerges tells the merger which files both some branches and what they stand on have changed.
func (p Planner) ExpectMerges(ctx context.Context, branches []*stack.Branch) error {
	var ids []object.ID
	ofTrunks := map[object.ID][]git.Landing{} // the most that a branch lacks of each trunk
	var ofParents []object.Change
	for _, b := range branches {
		steps, err := p.Snapshot.Incoming(ctx, p.Store, b)()
		if err != nil {
			return err
		}
		changes, err := p.changesOfParent(b)
		if err != nil {
			return err
		}
		if ofParents = append(ofParents, changes...); len(steps)+len(ofParents) > 0 && !b.Landed.Whole {
			ids = append(ids, b.Commits...)
		}
		if len(steps) > len(ofTrunks[b.Trunk.Tip]) {
			ofTrunks[b.Trunk.Tip] = steps
		}
	}
	commits, err := p.Store.Commits(ids)
	if err != nil || len(commits) == 0 {
		return err
	}
	ours, err := p.Store.Changes(commits)
	if err != nil {
		return err
	}
	theirs := map[string]object.Change{} // the last
	for _, steps := range ofTrunks {
		for _, step := range steps {
			for _, c := range step.Changes {
				theirs[c.Path] = c
			}
		}
	}
	for _, c := range ofParents {
		theirs[c.Path] = c
	}
	var both []object.Change
	for _, c := range slices.Concat(ours...) {
		if last, changed := theirs[c.Path]; changed {
			both = append(both, c, last)
		}
	}
	return p.Merger.Expect(ctx, both)
}

// changesOfParent lists what differs between the commit that a branch starts from and its parent branch.
func (p Planner) changesOfParent(b *stack.Branch) ([]object.Change, error) {
	if b.Parent == nil || len(b.Commits) == 0 || b.Landed.Whole {
		return nil, nil
	}
	start := p.Snapshot.Graph.Parents(b.Commits[0])
	if len(start) == 0 || start[0] == b.Parent.Head() {
		return nil, nil
	}
	ends, err := p.Store.Commits([]object.ID{start[0], b.Parent.Head()})
	if err != nil {
		return nil, err
	}
	return p.Store.Diff(ends[0].Tree, ends[1].Tree)
}
