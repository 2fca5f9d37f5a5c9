package arrange

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/lookup"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// transfer is commits that go from one branch of a stack to another: to the end
// of one below or beside it, or to the start of one above.
type transfer struct {
	from, to *stack.Branch
	commits  []*object.Commit
}

// Move plans the move of some commits to another branch of the stack.
func Move(ctx context.Context, t *txn.Txn, req request.Move) (txn.Plan, error) {
	t.Options = t.Options.WithoutPlanOptions()
	if len(req.Commits) == 0 || req.To == "" {
		return txn.Plan{}, failure.Usage.Errorf("a move needs commits, and the branch to move them to").
			With(advice.SeeHelp("rewrite", "move"))
	}
	t.AskForCommitter(ctx)
	snapshot, err := readStack(ctx, t)
	if err != nil {
		return txn.Plan{}, err
	}
	if err := snapshot.FindLanded(ctx, t.Store, snapshot.Subject.Stack()); err != nil {
		return txn.Plan{}, err
	}
	m, err := findTransfer(ctx, t, snapshot, req)
	if err != nil || m.from == m.to {
		return txn.Plan{Account: report.Account{Base: t.Checkpoint.Base}}, err
	}
	pinned := request.Move{To: req.To}
	for _, c := range m.commits {
		pinned.Commits = append(pinned.Commits, string(c.ID))
	}
	t.Checkpoint.Request = pinned
	p := restack.Plan{Snapshot: snapshot}
	for _, b := range m.affected() {
		own, err := t.Store.Commits(b.Commits)
		if err != nil {
			return txn.Plan{}, err
		}
		entry := restack.Entry{Name: b.Name, End: m.pick(b, own)}
		if b.Parent != nil { // even one that has landed: to leave that is for a sync
			entry.Parent = b.Parent.Name
		}
		p.Entries = append(p.Entries, entry)
		t.Checkpoint.Branches = append(t.Checkpoint.Branches, b.Name)
	}
	out, err := restack.Execute(ctx, t, p)
	out.Change.Summary = phrase.Count(len(m.commits), "commit") + " from " + m.from.Name + " to " + m.to.Name
	account := restack.Account(t.Repo.Branch, out.Branches)
	account.Base = t.Checkpoint.Base
	return txn.Plan{Change: out.Change, Account: account}, err
}

// findTransfer works out the commits, the branch that has them, and the one that is to get them.
func findTransfer(ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, req request.Move) (m transfer, err error) {
	list := advice.Next("see its branches with", advice.Zerg("stack"))
	branches := slices.DeleteFunc(snapshot.Subject.Stack(), func(b *stack.Branch) bool { return b.RemoteOnly })
	if m.to = snapshot.Branch(string(req.To)); !slices.Contains(branches, m.to) {
		return m, failure.Usage.Errorf("the stack of %s has no branch %s", t.Repo.Branch, req.To).With(list)
	}
	if m.to.Landed.Whole {
		return m, failure.Usage.Errorf("%s has landed in %s, so it takes no more commits", req.To, m.to.Trunk.Label()).
			Next("to leave it behind", advice.Zerg("sync"))
	}
	var ids []object.ID
	for i, rev := range req.Commits {
		c, err := lookup.Commit(ctx, t, lookup.Current(snapshot, branches, rev, nil), list)
		if err != nil {
			return m, err
		}
		owner := slices.IndexFunc(branches, func(b *stack.Branch) bool { return slices.Contains(b.Commits, c.ID) })
		switch {
		case owner < 0:
			return m, failure.Usage.Errorf("%s is on no branch of this stack", c.Label()).With(list)
		case snapshot.LandedWhole(c.ID):
			return m, failure.Usage.Errorf("%s has landed in %s", c.Label(), branches[owner].Trunk.Label()).
				Next("to leave it behind", advice.Zerg("sync"))
		case m.from != nil && m.from != branches[owner]:
			return m, failure.Usage.Errorf("the commits are on both %s and %s", m.from.Name, branches[owner].Name).
				Hint("move those of one branch at a time")
		}
		if lookup.Current(snapshot, branches, rev, nil) != rev {
			if grown, err := lookup.HasGrown(ctx, t, snapshot.Past(branches[owner]), rev, c); err != nil {
				return m, err
			} else if grown {
				whole := slices.Replace(slices.Clone(req.Commits), i, i+1, c.ID.Short())
				return m, lookup.Regrouped(rev, c).Next("to move all of that commit",
					advice.Zerg("rewrite", "move").With(whole...).With("--to", string(req.To)))
			}
		}
		m.from, ids = branches[owner], append(ids, c.ID)
	}
	for _, b := range []*stack.Branch{m.from, m.to} {
		if !slices.Contains(m.affected(), b) {
			why := m.obstacle(b).WhyFollowed()
			return m, failure.Failed.Errorf("%s would have to move, but %s", b.Name, why).With(list)
		}
	}
	slices.SortFunc(ids, snapshot.Graph.Compare)
	m.commits, err = t.Store.Commits(slices.Compact(ids))
	return m, err
}

// affected lists the branches that the transfer rebuilds, parents first. What is only followed stays, with all on it.
func (m transfer) affected() (branches []*stack.Branch) {
	for _, b := range m.from.Stack() {
		if (standsOn(b, m.from) || standsOn(b, m.to)) && m.obstacle(b) == nil {
			branches = append(branches, b)
		}
	}
	return branches
}

// obstacle returns a branch that would have to move for b to do so, and cannot, or nil.
func (m transfer) obstacle(b *stack.Branch) *stack.Branch {
	for ; b != nil && (standsOn(b, m.from) || standsOn(b, m.to)); b = b.Parent {
		if !b.Movable() {
			return b
		}
	}
	return nil
}

// pick says what a branch is made of afterwards. One that has both ends of the transfer keeps its final tree.
func (m transfer) pick(b *stack.Branch, own []*object.Commit) restack.Pick {
	isMoved := func(c *object.Commit) bool { return slices.Contains(object.IDs(m.commits), c.ID) }
	pick := restack.Pick{Commits: slices.DeleteFunc(slices.Clone(own), isMoved)}
	switch {
	case b == m.from:
		pick.Gone = m.each("moved to " + m.to.Name)
	case b == m.to && standsOn(b, m.from):
		pick.Commits, pick.Come = slices.Concat(m.commits, pick.Commits), m.each("from "+m.from.Name)
	case b == m.to:
		pick.Commits, pick.Come = slices.Concat(pick.Commits, m.commits), m.each("from "+m.from.Name)
	}
	switch {
	case standsOn(b, m.from) == standsOn(b, m.to):
	case b == m.from:
		pick.Lose = m.commits
	case b == m.to:
		pick.Gain = m.commits
	default:
		pick.FromParent = m.commits
	}
	return pick
}

func (m transfer) each(reason string) map[object.ID]string {
	reasons := map[object.ID]string{}
	for _, c := range m.commits {
		reasons[c.ID] = reason
	}
	return reasons
}

// standsOn reports whether a branch is another, or above it.
func standsOn(b, other *stack.Branch) bool { return b == other || slices.Contains(b.Lower(), other) }
