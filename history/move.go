package history

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Move takes commits of one branch to another branch of the same stack: to the end
// of one below or beside it, or to the start of one above. The branches in between
// and above go along, and every branch that has both keeps its final tree.
//
// It heeds the same options as [Sync].
func Move(ctx context.Context, opts Options, commits []string, to string) (*Result, error) {
	if len(commits) == 0 || to == "" {
		return nil, failure.Usage.Errorf("a move needs commits, and the branch to move them to").Hint("see: git zerg help rewrite move")
	}
	op := newOperation(CommandMove)
	op.Commits, op.To = slices.Clone(commits), git.Name(to)
	return runMove(ctx, op, opts.withoutPlanOptions())
}

// mover is a move of commits from one branch of a stack to another.
type mover struct {
	*restacker
	from, to *stack.Branch
	commits  []*object.Commit
}

func runMove(ctx context.Context, op *operation, opts Options) (*Result, error) {
	return withSession(ctx, op, opts, func(s *session) error {
		s.askForCommitter(ctx)
		k, err := s.newRestacker(ctx, s.opts.Base, s.newChange())
		if err != nil {
			return err
		}
		m := &mover{restacker: k}
		if err := m.find(ctx); err != nil || m.from == m.to {
			return err
		}
		for _, b := range m.from.Stack() {
			if b == m.from || b == m.to || k.tips[b.Parent] != "" {
				op.Branches = append(op.Branches, git.Name(b.Name))
				if err := m.move(ctx, b); err != nil {
					return err
				}
			}
		}
		k.change.Summary = phrase.Count(len(m.commits), "commit") + " from " + m.from.Name + " to " + m.to.Name
		return k.finish(ctx)
	})
}

// find works out the commits, the branch that has them, and the one that is to get them.
func (m *mover) find(ctx context.Context) error {
	const listHint = "see its branches with: git zerg stack"
	current, err := m.currentBranch()
	if err != nil {
		return err
	}
	branches := slices.DeleteFunc(current.Stack(), func(b *stack.Branch) bool { return b.RemoteOnly })
	if m.to = m.forest.Branch(string(m.op.To)); !slices.Contains(branches, m.to) {
		return failure.Usage.Errorf("the stack of %s has no branch %s", current.Name, m.op.To).Hint(listHint)
	}
	var ids []object.ID
	for i, rev := range m.op.Commits {
		c, err := m.commitNamed(ctx, rev, listHint)
		if err != nil {
			return err
		}
		owner := slices.IndexFunc(branches, func(b *stack.Branch) bool { return slices.Contains(b.Commits, c.ID) })
		switch {
		case owner < 0:
			return failure.Usage.Errorf("%s is on no branch of this stack", c.Label()).Hint(listHint)
		case m.from != nil && m.from != branches[owner]:
			return failure.Usage.Errorf("the commits are on both %s and %s", m.from.Name, branches[owner].Name).Hint("move those of one branch at a time")
		}
		m.from, ids, m.op.Commits[i] = branches[owner], append(ids, c.ID), string(c.ID)
	}
	slices.SortFunc(ids, m.forest.Graph.Compare)
	m.commits, err = m.store.Commits(slices.Compact(ids))
	m.result.Base = current.ParentName()
	return err
}

// currentBranch returns the current branch's place in its stack.
func (k *restacker) currentBranch() (*stack.Branch, error) {
	if b := k.forest.Branch(k.repo.Branch); b != nil && k.forest.ReachesTrunk(b) {
		return b, nil
	} else if b != nil {
		return nil, git.NoCommonHistory(b.Name, b.Trunk.Name)
	}
	return nil, failure.Failed.Errorf("you are on %s, which is a trunk and no part of a stack", k.repo.Branch).Hint("see the stacks with: git zerg stack")
}

// move rebuilds one branch on its parent's new tip.
func (m *mover) move(ctx context.Context, b *stack.Branch) error {
	below := m.forest.Below(b)[0]
	if !m.forest.StandsOn(b, below) || b.Parent != nil && below != b.Parent.Tip {
		return failure.Failed.Errorf("%s is not a straight line on %s", b.Name, b.ParentName()).Hint("first run: git zerg sync")
	}
	if reason, err := m.whyItStays(ctx, b.Name); err != nil {
		return err
	} else if reason != "" {
		return failure.Failed.Errorf("%s would have to move, but %s", b.Name, reason).Hint("finish that work first, then run the command again")
	}
	if b.Parent != nil {
		below = m.tipOf(b.Parent)
	}
	read, err := m.store.Commits(append(slices.Clone(b.Commits), below))
	if err != nil {
		return err
	}
	own, onto := read[:len(read)-1], read[len(read)-1]
	r := &rewrite{session: m.session, original: own, reasons: restateReasons{named: map[object.ID]string{}, moved: true}}
	commits := slices.DeleteFunc(slices.Clone(own), func(c *object.Commit) bool { return slices.Contains(m.commits, c) })
	switch {
	case b == m.from:
		for _, c := range m.commits {
			r.reasons.named[c.ID] = "moved to " + m.to.Name
		}
	case b == m.to && standsOn(b, m.from):
		commits = slices.Concat(m.commits, commits)
	case b == m.to:
		commits = slices.Concat(commits, m.commits)
	}
	final, err := m.finalTree(ctx, b, commits, onto)
	if err != nil {
		return err
	}
	line, err := m.planner.Straighten(ctx, commits, onto, final)
	if err != nil {
		return err
	}
	report := newBranchResult(b.Name, b.ParentName(), b.Tip)
	if err := m.rebuild(ctx, r, b, line, false, &report); err != nil {
		return err
	}
	for _, c := range m.commits {
		if step := newStep(ActionMove, c, "from "+m.from.Name); b == m.to {
			step.Result = string(r.holders[c.ID])
			report.Steps = append(report.Steps, step)
		}
	}
	if b.Parent != nil {
		m.record(b.Name, b.Record.On(b.Parent.Name, onto.ID, m.usual))
	}
	m.reports = append(m.reports, report.withLists())
	return nil
}

// finalTree returns the tree that a branch ends on, which only changes if it gains or loses the commits.
func (m *mover) finalTree(ctx context.Context, b *stack.Branch, commits []*object.Commit, onto *object.Commit) (object.ID, error) {
	tip, err := m.store.Commit(b.Tip)
	if err != nil {
		return "", err
	}
	tree, own := tip.Tree, merge.Party{Name: b.Name, Commits: b.Commits}
	switch {
	case standsOn(b, m.from) == standsOn(b, m.to):
		return tree, nil
	case b == m.from:
		return m.takeBack(ctx, tree, m.commits, b.Name, commits)
	case b != m.to:
		before, err := m.store.Commit(b.Parent.Tip)
		if err != nil {
			return "", err
		}
		return m.merger.SettleBetween(ctx, merge.Sides{Base: before.Tree, Ours: tree, Theirs: onto.Tree}, b.Name, own,
			merge.Party{Name: b.Parent.Name, Commits: object.IDs(m.commits)})
	}
	for _, c := range m.commits {
		before, err := m.store.ParentTree(c)
		if err == nil {
			tree, err = m.merger.SettleBetween(ctx, merge.Sides{Base: before, Ours: tree, Theirs: c.Tree}, b.Name, own,
				merge.Party{Name: c.Label(), Commits: []object.ID{c.ID}})
		}
		if err != nil {
			return "", err
		}
	}
	return tree, nil
}

// standsOn reports whether a branch is another, or above it.
func standsOn(b, other *stack.Branch) bool { return slices.Contains(other.AndAbove(), b) }
