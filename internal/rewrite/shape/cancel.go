package shape

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// Cancelled reports whether the whole change has nothing of a commit: it is empty, or it and others cancel out.
func (c *Change) Cancelled(commit *object.Commit) bool { return len(c.lasting[commit]) == 0 }

// CancelledPaths returns the files that a commit writes to no lasting effect, if it has that on others.
func (c *Change) CancelledPaths(commit *object.Commit) []string {
	if c.Cancelled(commit) {
		return nil
	}
	return c.cancelledPaths[commit]
}

// cancelling finds the pairs, among commits that come oldest first, of which the later takes back all of the earlier.
func cancelling(store *odb.Store, commits []*object.Commit) (map[*object.Commit]bool, error) {
	changes, err := store.Changes(commits)
	if err != nil {
		return nil, err
	}
	byPaths := map[string][]int{}
	for i := range commits {
		key := strings.Join(object.Paths(changes[i]), "\x00")
		byPaths[key] = append(byPaths[key], i)
	}
	var needed []object.Change
	for key, alike := range byPaths {
		if key == "" || len(alike) == 1 {
			delete(byPaths, key)
			continue
		}
		for _, i := range alike {
			needed = append(needed, changes[i]...)
		}
	}
	if err := store.Prefetch(blobsOf(needed)); err != nil {
		return nil, err
	}
	paired := map[*object.Commit]bool{}
	for _, alike := range byPaths {
		var open []effect
		for _, i := range alike {
			later, err := effectOf(store, commits[i], changes[i])
			if err != nil {
				return nil, err
			}
			if at := slices.IndexFunc(open, later.undoes); at >= 0 {
				paired[open[at].commit], paired[later.commit] = true, true
				open = slices.Delete(open, at, at+1)
			} else {
				open = slices.Insert(open, 0, later)
			}
		}
	}
	return paired, nil
}

// effect is what a commit does, wherever in its files.
type effect struct {
	commit *object.Commit
	files  []fileEffect
}

type fileEffect struct {
	object.Change
	// removed and added are sorted, since the diff of a revert may set a blank line elsewhere.
	removed, added []string
	// deletes is set if some lines go, and none come in their place.
	deletes bool
}

func effectOf(store *odb.Store, commit *object.Commit, changes []object.Change) (effect, error) {
	e := effect{commit: commit}
	for _, change := range changes {
		before, _, beforeErr := store.Text(change.Old)
		after, _, afterErr := store.Text(change.New)
		if err := cmp.Or(beforeErr, afterErr); err != nil {
			return e, err
		}
		f := fileEffect{Change: change}
		for _, edit := range linediff.Diff(before, after) {
			for _, l := range before.Slice(edit.Old) {
				f.removed = append(f.removed, l.Text)
			}
			for _, l := range after.Slice(edit.New) {
				f.added = append(f.added, l.Text)
			}
			f.deletes = f.deletes || edit.New.Len() == 0
		}
		slices.Sort(f.removed)
		slices.Sort(f.added)
		e.files = append(e.files, f)
	}
	return e, nil
}

// undoes takes deleted lines that come back for a move, unless the file is as it was or the message says otherwise.
func (e effect) undoes(earlier effect) bool {
	return slices.EqualFunc(e.files, earlier.files, func(f, was fileEffect) bool {
		if f.Old == was.New && f.New == was.Old {
			return true
		}
		if len(f.added)+len(f.removed) == 0 || f.Old.Mode != was.New.Mode || f.New.Mode != was.Old.Mode ||
			!slices.Equal(f.removed, was.added) || !slices.Equal(f.added, was.removed) {
			return false
		}
		_, reverts := message.Parse(e.commit.Text()).Reverts()
		return reverts || !was.deletes
	})
}

// withoutCancelling leaves out the pairs that cancel out, unless that is all of the commits.
func withoutCancelling(store *odb.Store, commits []*object.Commit) ([]*object.Commit, error) {
	rest := slices.Clone(commits)
	if len(commits) < 3 {
		return rest, nil
	}
	paired, err := cancelling(store, commits)
	if len(paired) < len(commits) {
		rest = slices.DeleteFunc(rest, func(c *object.Commit) bool { return paired[c] })
	}
	return rest, err
}
