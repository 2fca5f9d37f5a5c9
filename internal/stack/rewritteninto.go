package stack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

// RewrittenInto returns the newest commit of a branch that a pull request's head has in another form, together
// with all before it, or "". So it is once someone has rebased or tidied the branch on the server.
func (s PullHeadSearch) RewrittenInto(ctx context.Context, b *Branch, head object.ID) (object.ID, error) {
	graph, err := s.repo.ReadGraph(ctx, []object.ID{head}, b.trunkTips)
	if err != nil {
		return "", err
	}
	wasOwn := graph.Reach(formerTipsOf(b)...)
	if wasOwn[head] { // it is the branch that was rewritten
		return "", nil
	}
	ids := s.graph.Between(b.Tip, b.trunkTips...)
	found, err := s.finder.Find(ctx, slices.DeleteFunc(slices.Clone(ids), graph.Has), head)
	if err != nil {
		return "", err
	}
	commits, err := s.store.Commits(slices.Concat(ids, graph.Between(head)))
	if err != nil {
		return "", err
	}
	// A conflict may have changed what a commit does. Its name counts only if it was pushed as it is.
	taken, pushed := s.graph.Reach(found.Through), s.graph.Reach(b.Remote.Tip)
	var through object.ID
	for _, c := range commits[:len(ids)] {
		isVersion := func(theirs *object.Commit) bool { return !wasOwn[theirs.ID] && theirs.IsVersionOf(c) }
		if !taken[c.ID] && !graph.Has(c.ID) && (!pushed[c.ID] || !slices.ContainsFunc(commits[len(ids):], isVersion)) {
			break
		}
		if slices.Contains(b.Commits, c.ID) {
			through = c.ID
		}
	}
	return through, nil
}
