package linear

import (
	"cmp"
	"path"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/rewrite/sound"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// A resolution was made for the final tree, and spreading its lines over the commits is a guess. Where
// the guess is not sound, or takes back the base's work, the commit gets a coarser answer:
//
//	1. the file as the next commit has it
//	2. the file as the commit before has it
//	3. the whole tree of the next commit, which is then folded into it

// mender checks and mends the slots of one line.
type mender struct {
	store   *odb.Store
	checker *sound.Checker
	slots   []slot
	start   object.ID // the tree of the new base
}

// mendResolved goes back from the last slot, which has the final tree, so that the next one is always sound.
func (m Maker) mendResolved(line *Line, slots []slot, start object.ID) error {
	first := map[string]int{} // for each file, the slot from which it has lines that no merge of git's made
	var paths []string
	for i, s := range slots {
		edited := slices.Clone(s.resolved)
		for _, e := range line.Events {
			if e.Kind == Edited && e.Into == s.commit {
				edited = append(edited, e.Paths...)
			}
		}
		for _, file := range edited {
			if _, seen := first[file]; !seen && i < len(slots)-1 {
				first[file], paths = i, append(paths, file)
			}
		}
	}
	x := mender{store: m.Store, checker: sound.NewChecker(m.Store), slots: slots, start: start}
	for _, file := range paths {
		if err := x.mendFile(file, first[file]); err != nil {
			return err
		}
	}
	isEdit := func(e Event) bool { return e.Kind == Edited }
	if slices.ContainsFunc(slots, func(s slot) bool { return len(s.resolved) > 0 }) ||
		slices.ContainsFunc(line.Events, isEdit) {
		return x.mendTrees()
	}
	return nil
}

func (x mender) mendFile(file string, first int) error {
	written, err := x.writtenVersions(file)
	if err != nil {
		return err
	}
	for i := len(x.slots) - 2; i >= first; i-- {
		versions, err := x.find(file, x.treeBefore(i), x.slots[i].tree, x.slots[i+1].tree)
		if err != nil {
			return err
		}
		before, made, next := versions[0], versions[1], versions[2]
		if made == next {
			continue
		}
		tree, err := x.firstSound(i, file, written, made, next, before)
		if err != nil {
			return err
		}
		if tree != x.slots[i].tree {
			x.slots[i].tree = cmp.Or(tree, x.slots[i+1].tree)
			x.slots[i+1].joined = x.slots[i+1].joined || tree == ""
			x.slots[i].addResolved(file)
			x.slots[i+1].addResolved(file)
		}
	}
	return nil
}

// firstSound returns a slot's tree with the first of some versions of a file that is sound there, or "".
func (x mender) firstSound(i int, file string, written history, versions ...object.Entry) (object.ID, error) {
	for n, version := range versions {
		tree, err := x.slots[i].tree, error(nil)
		if n > 0 {
			tree, err = x.store.Edit(tree, []object.Change{{Path: file, New: version}})
		}
		if err != nil {
			continue // the file takes turns with a folder
		}
		if ok, err := x.isSound(i, tree, sound.File{Path: file, Made: version}, written); ok || err != nil {
			return tree, err
		}
	}
	return "", nil
}

func (x mender) isSound(i int, tree object.ID, f sound.File, written history) (bool, error) {
	if takesBack, err := written.isTakenBack(x.store, i, f.Made); takesBack || err != nil {
		return false, err
	}
	f.Before, f.After, f.Others = written.picks[i].New, written.final, []object.Entry{written.base}
	late, err := x.store.Diff(tree, x.slots[len(x.slots)-1].tree)
	if err != nil {
		return false, err
	}
	files := []sound.File{f}
	for _, c := range late {
		if c.Path != f.Path {
			files = append(files, sound.File{Path: c.Path, Before: c.Old, Made: c.Old, After: c.New})
		}
	}
	flaw, err := x.checker.Check(files)
	return flaw == nil || !flaw.Sure, err
}

// history is the versions of a file that people wrote.
type history struct {
	base, final object.Entry
	picks       []object.Change // by slot, whether or not it changes the file
}

func (x mender) writtenVersions(file string) (h history, err error) {
	ends, err := x.find(file, x.start, x.slots[len(x.slots)-1].tree)
	if err != nil {
		return h, err
	}
	h.base, h.final = ends[0], ends[1]
	for _, s := range x.slots {
		parent, err := x.store.ParentTree(s.commit)
		if err != nil {
			return h, err
		}
		versions, err := x.find(file, parent, s.commit.Tree)
		if err != nil {
			return h, err
		}
		c := object.Change{Path: file, Old: versions[0], New: versions[1]}
		if !c.Old.Exists() && !c.New.Exists() { // the base may have moved the file since
			changes, err := x.store.Diff(parent, s.commit.Tree)
			if err != nil {
				return h, err
			}
			sameName := func(c object.Change) bool { return path.Base(c.Path) == path.Base(file) }
			if i := slices.IndexFunc(changes, sameName); i >= 0 {
				c = changes[i]
			}
		}
		h.picks = append(h.picks, c)
	}
	return h, nil
}

// isTakenBack reports whether a version, as that of a slot, undoes some of the base's work.
func (h history) isTakenBack(store *odb.Store, slot int, version object.Entry) (_ bool, err error) {
	text := func(entry object.Entry) linediff.Text {
		lines, _, readErr := store.Text(entry)
		err = cmp.Or(err, readErr)
		return lines
	}
	replay := sound.NewReplay(text(h.base), text(h.final))
	for _, c := range h.picks[:slot+1] {
		if c.Old != c.New {
			replay.Add(text(c.Old), text(c.New))
		}
	}
	takesBack := replay.TakesBack(text(version))
	return takesBack, err
}

func (x mender) treeBefore(i int) object.ID {
	if i == 0 {
		return x.start
	}
	return x.slots[i-1].tree
}

func (x mender) find(file string, trees ...object.ID) (entries []object.Entry, err error) {
	entries = make([]object.Entry, len(trees))
	for i := 0; err == nil && i < len(trees); i++ {
		entries[i], err = x.store.Find(trees[i], file)
	}
	return entries, err
}
