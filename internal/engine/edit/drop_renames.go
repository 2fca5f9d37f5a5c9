package edit

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const codeRenamed advice.Code = "followedRenames"

// An alias is another name of a dropped file, in some commits of the range. In the
// others that name may be a different file's, which stays.
type alias struct {
	path string
	// first and last are the places, in the range, of the commits that have the file under it.
	first, last int
}

// aliases are those of all dropped files.
type aliases struct {
	list  []alias
	place map[object.ID]int
}

// findAliases follows the renames of some files, both ways.
func findAliases(ctx context.Context, t *txn.Txn, r *ranges.Range, files []string) (aliases, error) {
	found := aliases{place: map[object.ID]int{}}
	for i, c := range r.Original {
		found.place[c.ID] = i
	}
	renames, err := t.Repo.Renames(ctx, r.Original)
	if found.list = followRenames(files, renames, found.place); len(found.list) > 0 {
		t.User.Notify(codeRenamed.Noticef("the branch renames what is dropped, so that goes as %s too",
			phrase.Some(found.paths())))
	}
	return found, err
}

// followRenames takes renames in the order of their commits.
func followRenames(files []string, renames []git.Rename, place map[object.ID]int) []alias {
	var known []alias
	for _, path := range files {
		known = append(known, alias{path, 0, len(place)})
	}
	add := func(a alias) {
		if !slices.Contains(files, a.path) && !slices.Contains(known, a) {
			known = append(known, a)
		}
	}
	for i := 0; i < len(known); i++ {
		for _, r := range renames {
			switch a, at := known[i], place[r.Commit]; {
			case r.To == a.path && a.first <= at && at <= a.last:
				add(nameAt(r.From, at-1, renames, place))
			case r.From == a.path && a.first <= at && at <= a.last+1:
				add(nameAt(r.To, at, renames, place))
			}
		}
	}
	return known[len(files):]
}

// nameAt returns the stretch around a place in which no rename gives a name to another file.
func nameAt(path string, at int, renames []git.Rename, place map[object.ID]int) alias {
	a := alias{path, -1, len(place)}
	for _, r := range renames {
		switch when := place[r.Commit]; {
		case r.From != path && r.To != path:
		case when <= at:
			a.first = max(a.first, when)
		default:
			a.last = min(a.last, when-1)
		}
	}
	return a
}

func (as aliases) paths() (paths []string) {
	for _, a := range as.list {
		paths = append(paths, a.path)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// in returns the names that a commit is to have as its base has them. Those that it lacks are
// among them, which brings back a file of the base that was renamed away.
func (as aliases) in(store *odb.Store, c *object.Commit) (paths []string, err error) {
	at, placed := as.place[c.KnownAs()]
	for _, a := range as.list {
		entry, err := store.Find(c.Tree, a.path)
		if err != nil {
			return nil, err
		}
		if !placed || !entry.Exists() || a.first <= at && at <= a.last {
			paths = append(paths, a.path)
		}
	}
	return paths, nil
}
