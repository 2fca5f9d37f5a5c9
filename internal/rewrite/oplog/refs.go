package oplog

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

// An entry's ref is named SEQUENCE-ID, since once it is hidden nothing else leads to the commit.
// The first releases named it SEQUENCE, and never hid it.

func refName(sequence int64, id object.ID) string {
	return fmt.Sprintf("%s%019d-%s", prefix, sequence, id)
}

// parseName returns no id for a name of the old kind.
func parseName(name string) (sequence int64, id object.ID) {
	number, rest, _ := strings.Cut(strings.TrimPrefix(name, prefix), "-")
	sequence, _ = strconv.ParseInt(number, 10, 64) // a stray ref is found out when it is read
	id, _ = object.ParseID(rest)
	return sequence, id
}

func commitOf(refs git.Refs, name string) object.ID {
	if _, id := parseName(name); id != "" {
		return id
	}
	return refs[name].ID
}

// All lists the refs of all entries.
func All(refs git.Refs) []string { return refs.Under(prefix) }

// Has reports whether the log has the entry that was made under a name, which may be of the old kind.
func Has(refs git.Refs, name string) bool { return name != "" && len(refs.Under(name)) > 0 }

// WithoutPurged returns the refs without those of the entries that a purge of the reflogs has removed.
func WithoutPurged(ctx context.Context, repo *git.Repo, refs git.Refs) (git.Refs, error) {
	blank := repo.Blank().ID
	hidden := slices.DeleteFunc(All(refs), func(name string) bool { return refs[name].ID != blank })
	var ids []object.ID
	for _, name := range hidden {
		ids = append(ids, commitOf(refs, name))
	}
	kept, err := repo.Existing(ctx, ids)
	left := maps.Clone(refs)
	for i, name := range hidden {
		if !kept[ids[i]] {
			delete(left, name)
		}
	}
	return left, err
}

// Exposed is an entry whose ref still reaches its commits: an earlier release made it, or a crash came between.
type Exposed struct {
	Entry
	// Ref is the name that it has, and NewRef the one under which it is to be hidden.
	Ref, NewRef string
}

// FindExposed lists them, oldest first. As a rule there is none, and it reads nothing.
func FindExposed(repo *git.Repo, store *odb.Store, refs git.Refs) (exposed []Exposed) {
	blank := repo.Blank().ID
	for _, name := range All(refs) {
		if refs[name].ID == blank {
			continue
		}
		commit, err := store.Commit(refs[name].ID)
		if err != nil {
			continue
		}
		if e, err := parse(name, commit); err == nil { // undo and log report a damaged one
			sequence, _ := parseName(name)
			exposed = append(exposed, Exposed{Entry: e, Ref: name, NewRef: refName(sequence, e.ID)})
		}
	}
	return exposed
}
