package linear

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// answers resolves the conflicts of a replay from its final tree.
//
// The final version of a file also holds the work of later commits. So those are
// first taken back out of it, as far as their lines are still there. What cannot
// be taken out was resolved in a merge, and goes to the first commit that conflicts.
type answers struct {
	store        *odb.Store
	picks        []*object.Commit
	start, final object.ID

	changes  [][]object.Change
	versions map[string][]object.Entry // by path, and then by pick
}

// resolve returns the tree of a pick that did not merge cleanly.
func (a *answers) resolve(pick int, merged git.Merged) (tree object.ID, err error) {
	if a.changes == nil {
		a.versions = map[string][]object.Entry{}
		if a.changes, err = a.store.Changes(a.picks); err != nil {
			return "", err
		}
	}
	files := make([]object.Change, len(merged.Conflicts))
	for i, u := range merged.Conflicts {
		files[i].Path = u.Path
		if files[i].New, err = a.file(pick, u); err != nil {
			return "", err
		}
	}
	return a.store.Edit(merged.Tree, files)
}

func (a *answers) file(pick int, u git.Unresolved) (object.Entry, error) {
	if a.versions[u.Path] == nil {
		// The base may have renamed the file, and the picks know it by its old name.
		old := u.Path
		isDisputed := func(c object.Change) bool { return c.Old == u.Base && c.New == u.Theirs }
		if i := slices.IndexFunc(a.changes[pick], isDisputed); i >= 0 {
			old = a.changes[pick][i].Path
		}
		if err := a.trace(u.Path, old); err != nil {
			return object.Entry{}, err
		}
	}
	target := a.versions[u.Path][pick]
	texts, ok, err := a.store.Texts(u.Ours, u.Theirs, target)
	if !ok {
		return target, err
	}
	base, _, err := a.store.Text(u.Base)
	target.ID = a.store.PutText(takeResolved(base, texts[0], texts[1], texts[2]))
	return target, err
}

// trace works out what the final version of a file is without the commits after each pick.
func (a *answers) trace(path, oldPath string) error {
	entry, err := a.store.Find(a.final, path)
	if err != nil {
		return err
	}
	touches := func(c object.Change) bool { return c.Path == path || c.Path == oldPath }
	replaced, err := a.replacedByBase(path, touches)
	versions := make([]object.Entry, len(a.picks))
	for pick := len(a.picks) - 1; pick >= 0 && err == nil; pick-- {
		versions[pick] = entry
		if i := slices.IndexFunc(a.changes[pick], touches); i >= 0 {
			entry, err = a.takeOut(entry, a.changes[pick][i], replaced)
		}
	}
	a.versions[path] = versions
	return err
}

// replacedByBase returns the lines that the branch started with and the new base no longer has.
func (a *answers) replacedByBase(path string, touches func(object.Change) bool) (linediff.Text, error) {
	all := slices.Concat(a.changes...)
	first := slices.IndexFunc(all, touches)
	now, err := a.store.Find(a.start, path)
	if err != nil || first < 0 {
		return nil, err
	}
	texts, ok, err := a.store.Texts(all[first].Old, now)
	if !ok {
		return nil, err
	}
	return linediff.Missing(texts[0], texts[1]), nil
}

func (a *answers) takeOut(entry object.Entry, c object.Change, replaced linediff.Text) (object.Entry, error) {
	texts, ok, err := a.store.Texts(c.Old, c.New, entry)
	switch {
	case ok:
		entry.ID = a.store.PutText(takeBack(texts[0], texts[1], texts[2], replaced))
	case entry == c.New:
		entry = c.Old
	}
	return entry, err
}
