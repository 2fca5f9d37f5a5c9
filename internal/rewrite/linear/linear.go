// Package linear restates a branch's commits in memory, for a final tree that is
// already known. It is the one mechanism behind --linear, sync, drop and move.
//
// Each commit is replayed on the new base. Where one conflicts, the final tree
// has the answer, because a merge has already resolved those lines:
//
//	base ── M ─────── N              base ── M ── N
//	  └─ A ─── m ── B ── m'    →                  └─ A' ── B'     B' has the tree of m'
//
// So nobody is asked again, and no commit holds a conflict marker.
package linear

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/rewrite/plan"
)

// Maker restates commits in one store.
type Maker struct {
	Repo   *git.Repo
	Store  *odb.Store
	Merger *merge.Merger
	Noise  message.Noise
}

// Line is a branch as it has been restated. Its commits exist only in memory,
// but for those that did not have to change.
type Line struct {
	// Commits come parents first, and Tip is the last or, if there is none, the base.
	Commits []*object.Commit
	Tip     object.ID
	// Final is the tree that it was to end on.
	Final object.ID
	// Places says where a ref to each old commit belongs now.
	Places map[object.ID]object.ID
	Events []Event
}

// Event is something that happened to an old commit, beyond getting a new parent.
type Event struct {
	Kind   Kind
	Commit *object.Commit
	// Into is the old commit that took some or all of it.
	Into  *object.Commit
	Paths []string
}

// Kind is what happened.
type Kind int

// The kinds.
const (
	Resolved  Kind = iota // it got lines that a merge had resolved
	Folded                // all its lines went, resolved, into an earlier commit
	Emptied               // nothing is left of its change
	Dissolved             // it was a merge
	Edited                // it was a merge with edits of its own, which went into another commit
	Changed               // it lost its changes to some paths
)

// slot is one commit of the line while it is being made.
type slot struct {
	commit   *object.Commit
	tree     object.ID
	resolved []string
	folds    []plan.Fold
	text     string // if it is not the commit's own
	joined   bool   // the slot before has taken its tree
}

// Straighten replays commits, given parents first, on onto, so that the last has
// the tree final. Merges among them are dissolved.
func (m Maker) Straighten(
	ctx context.Context, commits []*object.Commit, onto *object.Commit, final object.ID,
) (*Line, error) {
	line := &Line{Final: final, Places: map[object.ID]object.ID{}}
	var picks, merges []*object.Commit
	for _, c := range commits {
		if c.IsMerge() {
			merges = append(merges, c)
			line.Events = append(line.Events, Event{Kind: Dissolved, Commit: c})
		} else {
			picks = append(picks, c)
		}
	}
	slots, err := m.replay(ctx, picks, onto.Tree, final)
	if err == nil && endTree(slots, onto) != final {
		slots, err = m.placeRest(ctx, line, slots, onto, final, merges)
	}
	if err == nil {
		err = m.mendResolved(line, slots, onto.Tree)
	}
	if err == nil {
		slots, err = m.withoutEmptied(line, slots, onto.Tree)
	}
	if err != nil {
		return nil, err
	}
	line.Commits, line.Tip = m.chain(slots, onto.ID), onto.ID
	restated := map[object.ID]object.ID{}
	for i, s := range slots {
		line.Tip, restated[s.commit.ID] = line.Commits[i].ID, line.Commits[i].ID
		if len(s.resolved) > 0 {
			line.Events = append(line.Events, Event{Kind: Resolved, Commit: s.commit, Paths: s.resolved})
		}
	}
	place := onto.ID
	for _, c := range commits {
		if !c.IsMerge() {
			place = cmp.Or(restated[c.ID], place)
		}
		line.Places[c.ID] = place
	}
	if len(commits) > 0 { // a merge's own edits come last, whichever commit did
		line.Places[commits[len(commits)-1].ID] = line.Tip
	}
	return line, nil
}

func endTree(slots []slot, onto *object.Commit) object.ID {
	if len(slots) == 0 {
		return onto.Tree
	}
	return slots[len(slots)-1].tree
}

func (m Maker) replay(ctx context.Context, picks []*object.Commit, tree, final object.ID) ([]slot, error) {
	ready, err := m.Merger.Prepare(ctx, tree, picks)
	if err != nil {
		return nil, err
	}
	answers := &answers{store: m.Store, picks: picks, start: tree, final: final}
	slots := make([]slot, len(picks))
	for i, c := range picks {
		before, err := m.Store.ParentTree(c)
		if err := cmp.Or(err, ctx.Err(), ready(i)); err != nil {
			return nil, err
		}
		merged, err := m.Merger.Trees(ctx, merge.Sides{Base: before, Ours: tree, Theirs: c.Tree})
		slots[i] = slot{commit: c, resolved: merged.Paths()}
		if err == nil && !merged.Clean {
			merged.Tree, err = answers.resolve(i, merged)
		}
		if err != nil {
			return nil, err
		}
		tree, slots[i].tree = merged.Tree, merged.Tree
	}
	return slots, nil
}

// withoutEmptied takes out the commits that no longer change anything. One that was empty all along stays.
func (m Maker) withoutEmptied(line *Line, slots []slot, tree object.ID) (kept []slot, err error) {
	start := tree
	var holder *slot // what has become of the slot before
	kept = make([]slot, 0, len(slots))
	for _, s := range slots {
		before, err := m.Store.ParentTree(s.commit)
		if err != nil {
			return nil, err
		}
		switch {
		case s.tree != tree || before == s.commit.Tree && !s.commit.IsMerge():
			kept, tree = append(kept, s), s.tree
			holder = &kept[len(kept)-1]
			continue
		case s.commit.IsMerge():
			return kept, m.creditEdits(line, kept, start, s) // its slot is the last
		case !s.joined || holder == nil:
			if holder, err = m.lastToChange(kept, start, s.resolved); err != nil {
				return nil, err
			}
		}
		into := holder
		if into == nil {
			line.Events = append(line.Events, Event{Kind: Emptied, Commit: s.commit, Paths: s.resolved})
			continue
		}
		into.folds = append(into.folds, plan.Fold{Commit: s.commit, Keep: plan.KeepOnSquash(s.commit, m.Noise)})
		line.Events = append(line.Events, Event{Kind: Folded, Commit: s.commit, Into: into.commit, Paths: s.resolved})
	}
	return kept, nil
}

// creditEdits dissolves a merge after all, since earlier slots have taken the edits for which it was kept.
func (m Maker) creditEdits(line *Line, slots []slot, start object.ID, merge slot) error {
	line.Events = append(line.Events, Event{Kind: Dissolved, Commit: merge.commit})
	for _, path := range merge.resolved {
		into, err := m.lastToChange(slots, start, []string{path})
		if err != nil {
			return err
		}
		if into != nil {
			into.resolved = slices.DeleteFunc(into.resolved, func(p string) bool { return p == path })
			into.credit(line, merge.commit, path)
		}
	}
	return nil
}

// lastToChange returns the last slot that changes one of some files, or nil.
func (m Maker) lastToChange(slots []slot, start object.ID, paths []string) (*slot, error) {
	for i := len(slots) - 1; i >= 0 && len(paths) > 0; i-- {
		before := start
		if i > 0 {
			before = slots[i-1].tree
		}
		changes, err := m.Store.Diff(before, slots[i].tree)
		isInPaths := func(c object.Change) bool { return slices.Contains(paths, c.Path) }
		if err != nil || slices.ContainsFunc(changes, isInPaths) {
			return &slots[i], err
		}
	}
	return nil, nil
}

func (m Maker) chain(slots []slot, parent object.ID) []*object.Commit {
	commits := make([]*object.Commit, len(slots))
	for i, s := range slots {
		text := plan.Compose(cmp.Or(s.text, s.commit.Text()), s.commit, s.folds)
		commits[i] = m.restate(s.commit, s.tree, []object.ID{parent}, text)
		parent = commits[i].ID
	}
	return commits
}

// restate returns a commit with another tree, parents or message, or c itself if none differs.
func (m Maker) restate(c *object.Commit, tree object.ID, parents []object.ID, text string) *object.Commit {
	if tree == c.Tree && slices.Equal(parents, c.Parents) && text == c.Text() {
		return c
	}
	restated := *c
	restated.Tree, restated.Parents, restated.Restates = tree, parents, c.KnownAs()
	restated.SetText(text)
	return m.Store.PutCommit(restated)
}
