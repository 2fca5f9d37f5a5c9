package merge

import (
	"context"
	"errors"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Sides are the three trees of a merge.
type Sides struct {
	Base   object.ID `json:"base"`
	Ours   object.ID `json:"ours"`
	Theirs object.ID `json:"theirs"`
}

// Resolution is the tree that the user made of a merge that conflicted.
type Resolution struct {
	Sides
	Tree object.ID `json:"tree"`
	// Branch and With name the merge, so that it is known again if one of its sides has moved.
	Branch git.Name `json:"branch,omitempty"`
	With   git.Name `json:"with,omitempty"`
}

// Unsettled is a merge that only the user can finish.
type Unsettled struct {
	Sides
	git.Merged
	// Branch and Between are for the caller to fill in: where it arose, and whose work our side and theirs are.
	Branch  string
	Between [2]Party
}

// Party is one side of a conflict, as the user knows it.
type Party struct {
	Name string
	// Commits may include some that have nothing to do with the conflict.
	Commits []object.ID
}

func (u *Unsettled) Error() string { return "the merge conflicts" }

// Trees merges two trees, itself where that is clear and otherwise by git.
func (m *Merger) Trees(ctx context.Context, s Sides) (git.Merged, error) {
	if s.Base != s.Ours && s.Base != s.Theirs {
		tree, err := m.trees(ctx, "", versions{s.Base, s.Ours, s.Theirs}, m.fileOrAskGit)
		if !errors.Is(err, errUnclear) {
			return git.Merged{Clean: true, Tree: m.store.Root(tree)}, err
		}
	}
	return m.store.MergeTrees(s.Base, s.Ours, s.Theirs)
}

// Settle merges two trees, and meets a conflict with what the user has already
// answered: in Resolutions, or in git's rerere. Any other is an *Unsettled.
func (m *Merger) Settle(ctx context.Context, s Sides) (object.ID, error) {
	if i := slices.IndexFunc(m.Resolutions, func(r Resolution) bool { return r.Sides == s }); i >= 0 {
		m.Answered++
		return m.Resolutions[i].Tree, nil
	}
	merged, err := m.Trees(ctx, s)
	if err == nil {
		err = m.noteDriven(ctx, s, merged)
	}
	if err != nil || merged.Clean {
		return merged.Tree, err
	}
	answerers := []func(context.Context, git.Merged) ([]object.Change, error){m.answeredBefore, m.answeredInRerere}
	for _, answer := range answerers {
		answers, err := answer(ctx, merged)
		if err == nil {
			merged, err = m.putResolved(merged, answers)
		}
		if err != nil || merged.Clean {
			m.Answered++
			return merged.Tree, err
		}
	}
	return "", &Unsettled{Sides: s, Merged: merged}
}

// SettleBetween is Settle, and says of a conflict where it arose.
func (m *Merger) SettleBetween(ctx context.Context, s Sides, branch string, ours, theirs Party) (object.ID, error) {
	tree, err := m.Settle(ctx, s)
	met := []Sides{s}
	for _, r := range m.Resolutions {
		if err != nil || r.Branch != git.Name(branch) || r.With != git.Name(theirs.Name) ||
			slices.Contains(met, r.Sides) {
			continue
		}
		var edits Sides
		if edits, err = m.editsBeside(ctx, r, tree); err == nil && edits.Base != edits.Theirs {
			m.Answered++
			met = append(met, edits)
			tree, err = m.Settle(ctx, edits)
		}
	}
	if u, ok := errors.AsType[*Unsettled](err); ok {
		u.Branch, u.Between = branch, [2]Party{ours, theirs}
	}
	return tree, err
}

// editsBeside returns the merge that brings into a tree what a resolution did to the
// files that had no conflict, such as a caller that was adapted.
func (m *Merger) editsBeside(ctx context.Context, r Resolution, tree object.ID) (Sides, error) {
	merged, err := m.Trees(ctx, r.Sides)
	if err != nil {
		return Sides{}, err
	}
	edits, err := m.store.Diff(r.Tree, merged.Tree)
	if err != nil {
		return Sides{}, err
	}
	isConflicted := func(c object.Change) bool { return slices.Contains(merged.Paths(), c.Path) }
	base, err := m.store.Edit(r.Tree, slices.DeleteFunc(edits, isConflicted))
	return Sides{Base: base, Ours: tree, Theirs: r.Tree}, err
}

// putResolved puts files that were resolved in a merge that conflicted. It is clean once none is left.
func (m *Merger) putResolved(merged git.Merged, files []object.Change) (_ git.Merged, err error) {
	if len(files) == 0 {
		return merged, nil
	}
	merged.Conflicts = slices.DeleteFunc(slices.Clone(merged.Conflicts), func(u git.Unresolved) bool {
		return slices.ContainsFunc(files, func(c object.Change) bool { return c.Path == u.Path })
	})
	merged.Clean = len(merged.Conflicts) == 0
	merged.Tree, err = m.store.Edit(merged.Tree, files)
	return merged, err
}

// answeredBefore finds the files that were resolved in another merge with the same three versions.
func (m *Merger) answeredBefore(ctx context.Context, merged git.Merged) (files []object.Change, err error) {
	for _, r := range m.Resolutions {
		before, err := m.Trees(ctx, r.Sides)
		if err != nil {
			return nil, err
		}
		for _, u := range merged.Conflicts {
			isSameFile := func(c object.Change) bool { return c.Path == u.Path }
			if !slices.Contains(before.Conflicts, u) || slices.ContainsFunc(files, isSameFile) {
				continue
			}
			entry, err := m.store.Find(r.Tree, u.Path)
			if err != nil {
				return nil, err
			}
			files = append(files, object.Change{Path: u.Path, New: entry})
		}
	}
	return files, nil
}

func (m *Merger) answeredInRerere(ctx context.Context, merged git.Merged) (files []object.Change, err error) {
	if !m.repo.UsesRerere() {
		return nil, nil
	}
	var conflicted []git.ConflictedFile
	for _, u := range merged.Conflicts {
		entry, err := m.store.Find(merged.Tree, u.Path)
		if err != nil {
			return nil, err
		}
		if entry.IsFile() && u.Ours.IsFile() && u.Theirs.IsFile() {
			blob, err := m.store.Get(entry.ID)
			if err != nil {
				return nil, err
			}
			conflicted = append(conflicted, git.ConflictedFile{Unresolved: u, Mode: entry.Mode, Data: blob.Data})
		}
	}
	dir, err := m.store.TempDir("rerere")
	if err != nil {
		return nil, err
	}
	resolved, err := m.repo.Rerere(ctx, dir, conflicted)
	for _, f := range resolved {
		files = append(files, object.Change{Path: f.Path, New: object.Entry{Mode: f.Mode, ID: m.store.PutBlob(f.Data)}})
		m.Reused = append(m.Reused, f.Path)
	}
	return files, err
}
