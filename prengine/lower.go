package prengine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// A branch that was cut from another has no recorded parent yet, so its pull request
// goes into the trunk:
//
//	main ── A ──── B
//	        lower  topic     lower's pull request already offers A
//
// The graph does not choose the base of a run for one branch. But A's title and
// closing lines belong to the other pull request.

// withoutLower leaves out the commits of a lower branch that has a pull request of its
// own, unless the user names or has named the base. With a nil srv, the records tell.
func (s *session) withoutLower(ctx context.Context, srv *server, o offer) (offer, error) {
	for _, child := range s.childrenInRange(ctx, o, srv != nil) {
		ref, landed, err := s.pullOfLower(ctx, srv, o.refs, child.Parent.Name)
		if err != nil {
			return o, err
		}
		record := s.record(o.branch)
		switch {
		case ref == "":
			continue
		case s.opts.Base != "" || record.OnTrunk && record.Parent == o.parent:
			o.whole = !s.isStacked(o)
			return o, nil
		case child.Fork == o.tip:
			o.baseWarnings = append(o.baseWarnings, fmt.Sprintf("%s has only the commits of %s, which has %s", o.branch, child.Parent.Name, ref))
			return o, nil
		}
		if o.parent, o.fork = child.Parent.Name, child.Fork; landed != nil {
			return s.afterLanding(ctx, o, landed)
		}
		o.baseWarnings = []string{fmt.Sprintf("%s builds on %s, which has %s; a %s into %s shows those commits again, and the text leaves them out; %s",
			o.branch, o.parent, ref, s.noun(), o.base.Branch, s.placeChoices(o, s.route.IsFork()))}
		return s.without(ctx, o, o.fork)
	}
	return o, nil
}

// childrenInRange lists the branch and those below it, as far as they fork from their
// parents within the offer's range.
func (s *session) childrenInRange(ctx context.Context, o offer, online bool) (children []*stack.Branch) {
	mayHavePull := func(ref string) bool {
		name := strings.TrimPrefix(ref, git.BranchPrefix)
		return name != o.branch && name != o.parent && (online || s.record(name).PullRequest > 0)
	}
	if !slices.ContainsFunc(o.refs.Under(git.BranchPrefix), mayHavePull) {
		return nil
	}
	forest, err := stack.Read(ctx, s.repo, o.refs, o.branch, "")
	if err != nil {
		return nil // there is no usual trunk, and so no stack
	}
	for b := forest.Branch(o.branch); b != nil && b.Parent != nil && slices.Contains(o.rng.IDs, b.Fork); b = b.Parent {
		if !stack.IsLongLived(s.repo.Config, b.Parent.Name) {
			children = append(children, b)
		}
	}
	return children
}

// pullOfLower returns the ref of a branch's pull request if that is open or has landed, and otherwise "".
func (s *session) pullOfLower(ctx context.Context, srv *server, refs git.Refs, branch string) (ref string, landed *landedParent, err error) {
	if srv == nil {
		return s.recordedRef(branch), nil, nil
	}
	found, err := s.pullsOf(ctx, srv, refs, branch)
	if len(found.Open) > 0 {
		return s.ref(found.Open[0]), nil, err
	}
	if err != nil || found.Merged == nil {
		return "", nil, err
	}
	if landed, err = s.landedParent(ctx, srv, refs, branch); landed == nil {
		return "", nil, err
	}
	return s.ref(landed.Pull), landed, nil
}
