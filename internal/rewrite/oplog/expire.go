package oplog

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

const (
	// The log keeps its newest entries, and the newest of each branch that still exists.
	keep, keepPerBranch = 100, 10
	// Deleting refs costs a process, so entries expire in batches.
	batch = 20
)

// IsFull reports whether it is time to look for entries that have expired.
func IsFull(refs git.Refs) bool { return len(All(refs)) >= keep+batch }

// Expired lists the refs of the entries that are now to be deleted.
func Expired(store *odb.Store, refs git.Refs) []string {
	if !IsFull(refs) {
		return nil
	}
	names := All(refs)
	entries, err := Read(store, refs)
	if err != nil {
		return nil // undo and log report it
	}
	slices.Reverse(names)
	tips := map[object.ID]bool{}
	for _, name := range refs.Under(git.BranchPrefix) {
		tips[refs[name].ID] = true
	}
	var expired []string
	kept := map[string]int{}
	for i, e := range entries {
		wanted := i < keep
		if e.MovedNoRef() {
			e.Refs = []git.RefUpdate{{Name: e.Branch}}
		}
		for _, u := range e.Refs {
			// A branch that was renamed is known by its tip.
			if strings.HasPrefix(u.Name, git.BranchPrefix) &&
				(refs[u.Name].ID != "" || tips[u.New] || kept[u.Name] > 0) {
				kept[u.Name]++
				wanted = wanted || kept[u.Name] <= keepPerBranch
			}
		}
		if !wanted {
			expired = append(expired, names[i])
		}
	}
	if len(expired) < batch {
		return nil
	}
	return expired
}
