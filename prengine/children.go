package prengine

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Once a branch has landed, a sync puts its children on the trunk. The user may still
// stand on the landed branch, which is then a stack of one.

// withFormerChildren adds the stacks whose bottom pull request was last seen to go into parent.
func withFormerChildren(branches []*stack.Branch, forest *stack.Forest, parent string) []*stack.Branch {
	for _, b := range forest.Branches {
		if b.Parent == nil && b.Record.PullBase == parent && !slices.Contains(branches, b) {
			branches = append(branches, b.AndAbove()...)
		}
	}
	return branches
}

// pointToFormerChildren is for a run that had nothing to send. It names the branches that
// once stood on the landed ones and have no pull request, as in a fork. Only their
// reflogs tell, which is too little to push them by.
func (s *session) pointToFormerChildren(ctx context.Context, refs git.Refs, layers []*layer) {
	children, err := s.formerChildren(ctx, refs, layers)
	s.warnAbout(ctx, err)
	for _, child := range children {
		s.warn(fmt.Sprintf("%s has left this stack, and has no %s; to open one, run: %s", child, s.noun(), s.onBranch(child, "git zerg pr --stack")))
	}
}

func (s *session) formerChildren(ctx context.Context, refs git.Refs, layers []*layer) (names []string, err error) {
	forest, _, err := s.findStack(ctx, refs)
	if err != nil {
		return nil, err
	}
	for _, b := range forest.Branches {
		if b.Parent != nil || b.RemoteOnly || b.Record.PullRequest > 0 || len(b.Commits) == 0 || slices.Contains(branchesOf(layers), b.Name) {
			continue
		}
		logs, err := s.repo.Moves(ctx, []string{git.BranchPrefix + b.Name})
		if err != nil {
			return nil, err
		}
		var tips []object.ID
		for _, move := range logs[git.BranchPrefix+b.Name] {
			tips = append(tips, move.ID)
		}
		once, err := s.repo.ReadGraph(ctx, append(tips, b.Tip), []object.ID{b.Trunk.Tip})
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(layers, func(l *layer) bool { return once.Has(l.tip) }) {
			names = append(names, b.Name)
		}
	}
	return names, nil
}
