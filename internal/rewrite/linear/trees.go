package linear

import (
	"cmp"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/sound"
)

// Files that are each sound may still not fit together. One may have a resolved line that needs a later
// commit, or a line of the base that uses what the commit has removed, and that only a merge has mended.
// A mend that is no commit's own work is brought down as far as it is needed. Otherwise the commits are joined.

// mendTrees goes back from the last slot, as [Maker.mendResolved] does.
func (x mender) mendTrees() error {
	if len(x.slots) < 2 {
		return nil
	}
	trees, err := x.newTreeChecker()
	var brought []string // the files that the next slot has taken from the one after it
	for i := len(x.slots) - 2; i >= 0 && err == nil; i-- {
		brought, err = x.mendTree(i, trees, brought)
	}
	return err
}

// mendTree returns the files that the slot has taken from the next.
func (x mender) mendTree(i int, trees *treeChecker, brought []string) (taken []string, err error) {
	s, next := &x.slots[i], &x.slots[i+1]
	for s.tree != next.tree && s.tree != s.commit.Tree {
		flaw, err := trees.check(*s)
		if flaw == nil || err != nil {
			return taken, err
		}
		file := flaw.Needs
		tree, err := x.withMend(i, file)
		if err != nil {
			return nil, err
		}
		if s.addResolved(file); tree == s.tree {
			s.tree, next.joined = next.tree, true
			next.addResolved(file)
			return nil, nil
		}
		s.tree, taken = tree, append(taken, file)
		if slices.Contains(brought, file) { // it has only passed through
			next.resolved = slices.DeleteFunc(next.resolved, func(path string) bool { return path == file })
		}
	}
	return taken, nil
}

// withMend returns a slot's tree with the next one's version of a file, unless a commit wrote that change.
func (x mender) withMend(i int, file string) (object.ID, error) {
	tree := x.slots[i].tree
	versions, err := x.find(file, tree, x.slots[i+1].tree)
	if err != nil || versions[0] == versions[1] {
		return tree, err
	}
	for n := i + 1; n < len(x.slots) && (n == i+1 || x.slots[n].joined); n++ {
		c := x.slots[n].commit
		parent, err := x.store.ParentTree(c)
		if err != nil {
			return "", err
		}
		if own, err := x.find(file, parent, c.Tree); err != nil || own[0] != own[1] && !c.IsMerge() {
			return tree, err
		}
	}
	mended, err := x.store.Edit(tree, []object.Change{{Path: file, New: versions[1]}})
	if err != nil {
		return tree, nil //nolint:nilerr // the file takes turns with a folder
	}
	return mended, nil
}

// treeChecker follows the files that any slot changes from one tree to the next. To look each up in
// each tree would be most of the time on a long branch.
type treeChecker struct {
	mender
	paths                      []string
	base, final, made, written *view
}

// view is the versions of some files in one tree.
type view struct {
	tree    object.ID
	entries map[string]object.Entry
}

func (x mender) newTreeChecker() (*treeChecker, error) {
	base := map[string]object.Entry{}
	for i, s := range x.slots {
		changes, err := x.store.Diff(x.treeBefore(i), s.tree)
		if err != nil {
			return nil, err
		}
		for _, c := range changes {
			if _, seen := base[c.Path]; !seen {
				base[c.Path] = c.Old
			}
		}
	}
	newView := func() *view { return &view{x.start, maps.Clone(base)} }
	t := &treeChecker{
		mender: x, paths: slices.Sorted(maps.Keys(base)),
		base: newView(), final: newView(), made: newView(), written: newView(),
	}
	return t, t.move(t.final, x.slots[len(x.slots)-1].tree)
}

func (t *treeChecker) move(v *view, tree object.ID) error {
	changes, err := t.store.Diff(v.tree, tree)
	for _, c := range changes {
		if _, followed := v.entries[c.Path]; followed {
			v.entries[c.Path] = c.New
		}
	}
	v.tree = tree
	return err
}

func (t *treeChecker) check(s slot) (*sound.Flaw, error) {
	if err := cmp.Or(t.move(t.made, s.tree), t.move(t.written, s.commit.Tree)); err != nil {
		return nil, err
	}
	files := make([]sound.File, len(t.paths))
	for i, file := range t.paths {
		files[i] = sound.File{
			Path: file, Before: t.base.entries[file], Made: t.made.entries[file], After: t.final.entries[file],
		}
	}
	return t.checker.CheckRestated(files, t.written.entries)
}
