// Package audit is the second opinion on an operation that changes a branch's code.
//
// The tree check proves that a plan was carried out, not that it was right. This package knows
// nothing of how a result was planned. It counts lines, and asks three things:
//
//   - Did someone make each change that the branch now has against its parent?
//   - Is each change that it had still there, or in the commit that is said to have landed it?
//   - Is anything back that the user dropped?
//
// It does not ask where in a file a line stands, and it passes over the files that a person or a
// merge driver has merged. So it can miss a fault, but it is built never to refuse a right result.
package audit

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

// Move is what became of one branch, and all that may account for it.
type Move struct {
	// Parent and Result are trees: that on which the branch now stands, and its own.
	Parent, Result object.ID
	// Commits are those that it had, took in or was given.
	Commits []*object.Commit
	// Landed holds those of them that the base is said to have. See [Auditor.CheckLanding].
	Landed git.CommitSet
	// Edits are changes that were asked for and are no commit of the branch, such as a commit's removal.
	Edits []Edit
	// Paths are files that may change in any way.
	Paths []string
	// Resolutions are the conflicts that the user has answered.
	Resolutions []Resolution
	// Dropped holds the commits and blobs that the user has dropped before.
	Dropped map[object.ID]bool
	// Before is the tree that the branch had. What is in there is not back.
	Before object.ID
}

// Edit is the change from one tree to another.
type Edit struct{ From, To object.ID }

// Resolution is the tree that the user made of a merge of three others.
type Resolution struct{ Base, Ours, Theirs, Tree object.ID }

// Findings are the files that nothing accounts for, in order.
type Findings struct {
	// Foreign have a change that nobody made, Lost lack one, and Back have what was dropped.
	Foreign, Lost, Back []string
}

// Any reports whether there is a finding.
func (f Findings) Any() bool { return len(f.Foreign)+len(f.Lost)+len(f.Back) > 0 }

// Auditor checks the moves of one operation.
type Auditor struct {
	repo   *git.Repo
	store  *odb.Store
	deltas map[[2]object.Entry]delta
	diffs  map[Edit][]object.Change
}

// New returns an auditor that reads from a store.
func New(repo *git.Repo, store *odb.Store) *Auditor {
	return &Auditor{repo, store, map[[2]object.Entry]delta{}, map[Edit][]object.Change{}}
}

// Check accounts for a move. As a rule it reads only the files that both the branch and its parent changed.
func (a *Auditor) Check(ctx context.Context, m Move) (f Findings, err error) {
	unlanded := slices.DeleteFunc(slices.Clone(m.Commits), func(c *object.Commit) bool { return m.Landed[c.ID] })
	states, err := a.statesOf(unlanded)
	if err != nil {
		return f, err
	}
	made, err := a.editsOf(m.Commits)
	if err != nil {
		return f, err
	}
	made = append(made, m.Edits...)
	now := Edit{m.Parent, m.Result}
	// The sum of a line of commits explains most files at once, so it goes first.
	if f.Foreign, err = a.foreign(now, slices.Concat(sumsOf(states), made)); err != nil {
		return f, err
	}
	if f.Lost, err = a.lost(states, now, made); err != nil {
		return f, err
	}
	if f.Back, err = a.back(m); err != nil || !f.Any() {
		return f, err
	}
	return a.withoutMerged(ctx, m, f)
}

// CheckLanding accounts for the claim that a commit of the base has landed some others: it has all
// that they changed, and made some of that change itself. The rest may be from just before, as after a rebase.
func (a *Auditor) CheckLanding(ctx context.Context, commits []*object.Commit, by *object.Commit) (Findings, error) {
	before, err := a.store.ParentTree(by)
	if err != nil {
		return Findings{}, err
	}
	made, err := a.editsOf(commits)
	if err != nil {
		return Findings{}, err
	}
	states, err := a.statesOf(commits)
	if err != nil {
		return Findings{}, err
	}
	var f Findings
	step := Edit{before, by.Tree}
	if f.Lost, err = a.lost(states, step, made); err == nil && !f.Any() {
		f.Lost, err = a.unlessShared(step, slices.Concat(sumsOf(states), made))
	}
	if err != nil || !f.Any() {
		return f, err
	}
	return a.withoutMerged(ctx, Move{Commits: commits}, f)
}

// state is the tree at the end of some commits, and the trees on which they stand or which they merged.
type state struct {
	tree  object.ID
	bases []object.ID
}

// statesOf returns a state for each of some commits that is no parent of another.
func (a *Auditor) statesOf(commits []*object.Commit) (states []state, err error) {
	byID, isParent := map[object.ID]*object.Commit{}, git.CommitSet{}
	for _, c := range commits {
		byID[c.ID] = c
		for _, id := range c.Parents {
			isParent[id] = true
		}
	}
	for _, head := range commits {
		if isParent[head.ID] {
			continue
		}
		s, seen := state{tree: head.Tree}, git.CommitSet{}
		for next := slices.Clone(head.Parents); len(next) > 0; next = next[1:] {
			id := next[0]
			if seen[id] {
				continue
			}
			if seen[id] = true; byID[id] != nil {
				next = append(next, byID[id].Parents...)
				continue
			}
			base, err := a.store.Commit(id)
			if err != nil {
				return nil, err
			}
			s.bases = append(s.bases, base.Tree)
		}
		states = append(states, s)
	}
	return states, nil
}

func sumsOf(states []state) (sums []Edit) {
	for _, s := range states {
		if len(s.bases) == 1 {
			sums = append(sums, Edit{s.bases[0], s.tree})
		}
	}
	return sums
}

// editsOf leaves out merges, whose own edits take git to find: see [Auditor.withoutMerged].
func (a *Auditor) editsOf(commits []*object.Commit) (edits []Edit, err error) {
	for _, c := range commits {
		before, err := a.store.ParentTree(c)
		if err != nil {
			return nil, err
		}
		if !c.IsMerge() {
			edits = append(edits, Edit{before, c.Tree})
		}
	}
	return edits, nil
}

// foreign lists the files in which now has a line come or go that does so in none of the edits.
func (a *Auditor) foreign(now Edit, edits []Edit) (paths []string, err error) {
	changes, err := a.diff(now)
	if err != nil {
		return nil, err
	}
	var first []object.Change
	if len(edits) > 0 {
		if first, err = a.diff(edits[0]); err != nil {
			return nil, err
		}
	}
	for _, c := range changes {
		if find(first, c.Path) == c {
			continue
		}
		d, err := a.delta(c)
		if err != nil {
			return nil, err
		}
		left, err := a.unexplained(maps.Clone(d.net), c, now, now, edits)
		if err != nil {
			return nil, err
		}
		if len(left) > 0 {
			paths = append(paths, c.Path)
		}
	}
	return paths, nil
}

// lost lists the files in which the result takes back a change of one of the states,
// though neither the parent nor one of the edits does.
func (a *Auditor) lost(states []state, now Edit, edits []Edit) (paths []string, err error) {
	// Any state's base counts: someone may have moved the branch onto its own landing, which the parent has reverted.
	var excuses []Edit
	for _, s := range states {
		for _, base := range s.bases {
			excuses = append(excuses, Edit{base, now.From})
		}
	}
	excuses = append(excuses, edits...)
	for _, s := range states {
		if s.tree == now.To || len(s.bases) == 0 {
			continue
		}
		changes, err := a.diff(Edit{s.bases[0], s.tree})
		if err != nil {
			return nil, err
		}
		for _, c := range changes {
			since := object.Change{Path: c.Path, Old: c.New}
			if since.New, err = a.store.Find(now.To, c.Path); err != nil {
				return nil, err
			}
			left, err := a.takenBack(s, since)
			if err == nil {
				left, err = a.unexplained(left, since, Edit{s.tree, now.To}, now, excuses)
			}
			if err != nil {
				return nil, err
			}
			if len(left) > 0 {
				paths = append(paths, c.Path)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(paths))), nil
}

// takenBack returns the lines of a later change to a file that go against what a state changed in it.
func (a *Auditor) takenBack(s state, since object.Change) (counts, error) {
	later, err := a.delta(since)
	left := maps.Clone(later.net)
	for i := 0; err == nil && len(left) > 0 && i < len(s.bases); i++ {
		own := object.Change{New: since.Old}
		if own.Old, err = a.store.Find(s.bases[i], since.Path); err != nil {
			return nil, err
		}
		var d delta
		d, err = a.delta(own)
		maps.DeleteFunc(left, func(line string, n int) bool { return d.net[line]*n >= 0 })
	}
	return left, err
}

// unexplained takes out of left, which are lines of the change c within an edit, those that only went
// along with a renamed file, and those that one of the others changes in the same way.
func (a *Auditor) unexplained(left counts, c object.Change, within, now Edit, others []Edit) (counts, error) {
	for _, anyName := range []bool{false, true} {
		for i := 0; len(left) > 0 && i < len(others); i++ {
			changes, err := a.changesTo(c.Path, anyName, others[i], now)
			if err != nil {
				return nil, err
			}
			for _, other := range changes {
				d, err := a.delta(other)
				if err != nil {
					return nil, err
				}
				maps.DeleteFunc(left, d.has)
			}
		}
	}
	if len(left) == 0 || isModification(c) {
		return left, nil
	}
	net, err := a.netOfRenames(within)
	maps.DeleteFunc(left, func(line string, n int) bool { return net[line]*n <= 0 })
	return left, err
}

// changesTo returns an edit's change to a file or, with anyName, to all that may be that file by another name.
func (a *Auditor) changesTo(path string, anyName bool, e, now Edit) (changes []object.Change, err error) {
	all, err := a.diff(e)
	if !anyName || err != nil {
		return []object.Change{find(all, path)}, err
	}
	renamed, err := a.missingFrom(object.Paths(all), now.From, now.To)
	for _, path := range renamed {
		changes = append(changes, find(all, path))
	}
	return changes, err
}

// unlessShared lists the files of some edits, unless a step of the base makes a part of one of them.
func (a *Auditor) unlessShared(step Edit, edits []Edit) (paths []string, err error) {
	theirs, err := a.diff(step)
	if err != nil {
		return nil, err
	}
	for _, e := range edits {
		ours, err := a.diff(e)
		if err != nil {
			return nil, err
		}
		for _, c := range ours {
			if shared, err := a.shares(step, find(theirs, c.Path), c); shared || err != nil {
				return nil, err
			}
		}
		paths = append(paths, object.Paths(ours)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths))), nil
}

// shares reports whether a step, which makes the change theirs to a file, makes a part of ours.
func (a *Auditor) shares(step Edit, theirs, ours object.Change) (bool, error) {
	bothAdd := !ours.Old.Exists() && !theirs.Old.Exists() && theirs.New.Exists()
	if bothAdd || theirs == ours && ours.New.Exists() {
		return true, nil
	}
	own, err := a.delta(ours)
	if err != nil {
		return false, err
	}
	if isModification(theirs) {
		d, err := a.delta(theirs)
		return own.meets(d.added) || own.meets(d.removed) || d.isOpaque || own.isOpaque, err
	}
	net, err := a.netOfRenames(step) // to rename a file is not to delete it
	if own.meets(net) || own.isOpaque || err != nil {
		return true, err
	}
	// The base may know the file by another name.
	all, err := a.diff(step)
	for i := 0; err == nil && !theirs.Old.Exists() && i < len(all); i++ {
		var d delta
		if d, err = a.delta(all[i]); isModification(all[i]) && (own.meets(d.added) || own.meets(d.removed)) {
			return true, err
		}
	}
	return false, err
}

// back lists the files that have a dropped blob, or a dropped commit's version, which no other commit brings.
func (a *Auditor) back(m Move) (paths []string, err error) {
	if len(m.Dropped) == 0 {
		return nil, nil
	}
	changes, err := a.store.Changes(m.Commits)
	if err != nil {
		return nil, err
	}
	dropped, brought := maps.Clone(m.Dropped), map[object.ID]bool{}
	for i, commit := range m.Commits {
		for _, c := range changes[i] {
			if m.Dropped[commit.ID] {
				dropped[c.New.ID] = true
			} else if !commit.IsMerge() {
				brought[c.New.ID] = true
			}
		}
	}
	now, err := a.diff(Edit{m.Parent, m.Result})
	for _, c := range now {
		if !c.New.Exists() || c.New.ID == c.Old.ID || !dropped[c.New.ID] || brought[c.New.ID] {
			continue
		}
		had, err := a.store.Find(m.Before, c.Path)
		if err != nil {
			return nil, err
		}
		if had.ID != c.New.ID {
			paths = append(paths, c.Path)
		}
	}
	return paths, err
}
