package plan

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

// helperHeader marks a helper commit. Its value is the format version and the
// ids of the commits that the helper stands for.
const (
	helperHeader  = "zerg-helper"
	helperVersion = "1"
)

// Helper describes a commit that exists only so that a rebase script can name
// something that no commit of the range holds as it is: part of a change, a
// change restated on another tree, or a new message. Git sees an ordinary commit,
// on a parent that exists only to give it a diff:
//
//	base (tree From) --- helper (tree To)      pick helper  =  apply From..To
type Helper struct {
	From, To object.ID // trees
	Text     string
	Author   *object.Commit
	Sources  []*object.Commit
}

// Put adds the helper to the store, above a parent that holds its From tree.
func (h Helper) Put(store *odb.Store) *object.Commit {
	value := helperVersion
	for _, source := range h.Sources {
		value += " " + string(source.ID)
	}
	parent := store.Throwaway(h.From, "base")
	c := object.Commit{
		Tree: h.To, Parents: []object.ID{parent.ID}, Author: h.Author.Author, Committer: object.Nobody,
		Extra:   append(slices.Clone(h.Author.Extra), object.Header{Key: helperHeader, Value: value}),
		Message: h.Author.Message,
	}
	c.SetText(h.Text)
	return store.PutCommit(c)
}

// HelperSources returns the commits that c stands for, and false if it is no helper.
func HelperSources(c *object.Commit) ([]object.ID, bool) {
	values := c.Headers(helperHeader)
	if len(values) == 0 {
		return nil, false
	}
	fields := strings.Split(values[len(values)-1], " ")
	var ids []object.ID
	for _, id := range fields[1:] {
		ids = append(ids, object.ID(id))
	}
	return ids, fields[0] == helperVersion
}
