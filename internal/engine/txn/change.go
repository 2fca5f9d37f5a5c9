package txn

import (
	"cmp"
	"maps"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
)

// Change is all that an operation does to the repository, gathered before any of it is done.
// Every branch in Refs is locked first. With no Refs, it is logged only if it holds a choice of the user's.
type Change struct {
	// Entry has the Summary, Refs, Files, Config, Trunks and exclusions. Its Branch is the current one, unless set.
	oplog.Entry
	// Rewritten pairs old commits with the new ones that hold their work, for notes and post-rewrite.
	Rewritten []commits.Rewritten
	// Replaced are the commits that the branches will no longer have.
	Replaced git.CommitSet
	// Reason is what the reflogs say, if not the command's usual. It comes too late after [Txn.Prepare].
	Reason string
	// Notices are given once the refs have moved, and not otherwise.
	Notices []advice.Notice
	// Pushes bring the remote copies up to date afterwards.
	Pushes []advice.Hint
	// PlanAgain starts the operation anew, for as long as it may wait, if another gets to a branch first.
	PlanAgain bool
}

// Replace adds to Replaced.
func (c *Change) Replace(ids git.CommitSet) {
	if c.Replaced == nil {
		c.Replaced = git.CommitSet{}
	}
	maps.Copy(c.Replaced, ids)
}

// Branches lists the branches that the change moves, makes or deletes.
func (c *Change) Branches() (names []string) {
	for _, u := range c.Refs {
		if name, isBranch := strings.CutPrefix(u.Name, git.BranchPrefix); isBranch {
			names = append(names, name)
		}
	}
	return names
}

// Explained is an error of an engine, with more to say should it be a conflict. They may be nested.
type Explained struct {
	Err error
	// Text, if set, replaces "conflict in PATHS, between A and B".
	Text string
	// Hints are ways on besides resolving it.
	Hints []advice.Hint
}

func (e *Explained) Error() string { return cmp.Or(e.Text, e.Err.Error()) }
func (e *Explained) Unwrap() error { return e.Err }
