package stack

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// A parent may be deleted here while a remote has an earlier state of it. What it never pushed is then
// on the branch alone, and so is the branch's own:
//
//	main ── M ── N
//	        │    └─ A' ── B ── C    topic: B and C are its own
//	        └─ A                    origin/lower; lower was synced, gained B, and was deleted

// keepUnpushed moves the fork on a parent that only a remote has down to what that remote has had.
// [Snapshot.FindForks] then moves it past the mere copies, such as A'.
func (f *Facts) keepUnpushed(n *node) {
	fork, tip := n.Fork, n.Parent.Tip
	published := f.Graph.Reach(slices.Concat(n.Parent.FormerTips, []object.ID{tip, n.Record.startedAt})...)
	if !f.Graph.Has(fork) || published[fork] {
		return
	}
	if f.Graph.Reach(fork)[tip] {
		n.Fork = tip
		return
	}
	line := f.Graph.FirstParents(fork)
	shared := slices.IndexFunc(line, func(id object.ID) bool { return published[id] })
	unpushed := line
	if shared >= 0 {
		unpushed = line[:shared]
	}
	// Without a reflog, or a commit of yours, it is rather an old state that someone has forced off the remote.
	isYours := func(id object.ID) bool { return strings.EqualFold(f.Graph.AuthorEmail(id), f.Config.AuthorEmail()) }
	if len(n.parent.log) == 0 || !slices.ContainsFunc(unpushed, isYours) {
		return
	}
	if n.DeletedParent, n.Fork = fork, ""; shared >= 0 {
		n.Fork = line[shared]
	}
}
