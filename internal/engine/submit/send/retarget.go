package send

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/engine/submit/push"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// A forge ends a pull request, for good, as soon as its base contains its head.
// Swapping two branches does that, and so does folding one into its parent:
//
//	before   main ← a ← b     b's pull request is into a
//	after    main ← b ← a     a now contains b, so it would be shown as merged
//
// So such a pull request is parked on the trunk before the push, and gets its real
// base afterwards. All others are left alone, since any edit can restart their checks.

// baseMover changes the bases of pull requests. A forge's own stack allows no such
// change, so it takes that apart first, and links it again at the end.
type baseMover struct {
	srv      *connection.Connection
	repo     *git.Repo
	log      *feedback.Log
	emptied  []*forge.Pull // those with no commits left, which are parked whatever the push does
	unlinked []int         // the pull requests that were linked
}

// parkedPull is a pull request that was moved away from a base.
type parkedPull struct {
	*forge.Pull
	from string
	// ours means that this run goes on to give it its real base.
	ours bool
}

// edit applies e, unless it is empty.
func (m *baseMover) edit(ctx context.Context, p *forge.Pull, e forge.Edit) error {
	if e == (forge.Edit{}) {
		return nil
	}
	if e.Base != "" && !slices.Contains(m.unlinked, p.Number) {
		numbers, err := m.srv.Unlink(ctx, p)
		if m.unlinked = append(m.unlinked, numbers...); err != nil {
			return err
		}
	}
	err := m.srv.EditPull(ctx, p, e)
	if err == nil || e.Base == "" || !m.isInto(ctx, p, e.Base) {
		return err
	}
	// A server moves the children of a deleted branch a moment later, and may refuse the same move from us.
	p.Base, e.Base = e.Base, ""
	return m.edit(ctx, p, e)
}

// isInto asks whether a pull request has this base by now.
func (m *baseMover) isInto(ctx context.Context, p *forge.Pull, base string) bool {
	now, _ := m.srv.OpenFrom(ctx, p.Repo, p.Head) // without an answer, the first error stands
	return slices.ContainsFunc(now, func(open *forge.Pull) bool {
		return open.Number == p.Number && open.Base == base
	})
}

// park moves those of some pull requests that the push would end onto the trunk.
func (m *baseMover) park(
	ctx context.Context, affected []parkedPull, trunk string, plan push.Plan,
) (parked []parkedPull, err error) {
	for _, p := range affected {
		if p.Base == trunk {
			continue
		}
		ends, err := m.wouldEnd(ctx, p.Pull, plan)
		ends = ends || slices.Contains(m.emptied, p.Pull)
		if err == nil && ends {
			m.log.Progress("Moving " + m.srv.Ref(p.Pull) + " to " + trunk)
			if err = m.edit(ctx, p.Pull, forge.Edit{Base: trunk}); err == nil {
				parked = append(parked, p)
			}
		}
		if err != nil {
			return parked, err
		}
	}
	return parked, nil
}

// affected lists the proposals' pull requests, and their author's others into the
// branches that move. If someone else's is contained in the push, it was merged on purpose.
func (m *baseMover) affected(ctx context.Context, proposals []Proposal, plan push.Plan) ([]parkedPull, error) {
	var pulls []parkedPull
	var authors []string
	for _, p := range proposals {
		if p.Open != nil {
			pulls, authors = append(pulls, parkedPull{p.Open, p.Open.Base, true}), append(authors, p.Open.Author)
		}
	}
	for _, p := range m.emptied {
		pulls = append(pulls, parkedPull{p, p.Base, false})
	}
	for _, moved := range plan.Pushes {
		if moved.Old == "" || m.srv.IsFork() {
			continue // it is no pull request's base
		}
		children, err := m.srv.PullsInto(ctx, m.srv.Repo.Name, moved.Remote)
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			known := slices.ContainsFunc(pulls, func(p parkedPull) bool { return p.Number == child.Number })
			openedHere := stack.Recorded(m.repo.Config, child.Head.Branch).PullRequest == child.Number
			if !known && (len(authors) == 0 || slices.Contains(authors, child.Author) || openedHere) {
				pulls = append(pulls, parkedPull{child, child.Base, false})
			}
		}
	}
	return pulls, nil
}

// wouldEnd reports whether a pull request's base would contain its head at any moment.
// A server may look at the branches of one push in any order.
func (m *baseMover) wouldEnd(ctx context.Context, p *forge.Pull, plan push.Plan) (bool, error) {
	if !p.Head.Repo.Equal(m.srv.Repo.Name) {
		return false, nil
	}
	oldHead, newHead, oldBase, newBase := p.Commit(), plan.NewTip(p.Head.Branch), plan.Seen[p.Base], plan.NewTip(p.Base)
	for _, moment := range [][2]object.ID{{newBase, oldHead}, {cmp.Or(newBase, oldBase), newHead}, {oldBase, newHead}} {
		base, head := moment[0], moment[1]
		if base == "" || head == "" {
			continue
		}
		if known, err := m.repo.ResolveCommit(ctx, string(base)); known == "" {
			if err != nil {
				return false, err
			}
			continue
		}
		if contains, err := m.repo.Contains(ctx, []object.ID{base}, head); contains || err != nil {
			return contains, err
		}
	}
	return false, nil
}

// unpark moves pull requests back after a failed push, and returns that failure.
// After an interruption they stay, because the push may have gone through.
func (m *baseMover) unpark(ctx context.Context, parked []parkedPull, failed error) error {
	for _, p := range parked {
		if ctx.Err() != nil || m.edit(ctx, p.Pull, forge.Edit{Base: p.from}) != nil {
			failed = failure.WithHint(failed, "%s was moved from %s to %s, to keep it open", m.srv.Ref(p.Pull), p.from,
				p.Base)
		}
	}
	return failed
}

func (m *baseMover) warnOfLeftBehind(parked []parkedPull) {
	for _, p := range parked {
		if !p.ours {
			m.log.Warn(codeParked.Noticef("%s now contains %s, so %s was moved to %s and is not shown as merged",
				p.from, p.Head.Branch, m.srv.Ref(p.Pull), p.Base).
				With(advice.Remark("if you have no more use for it, close it at %s", p.URL)))
		}
	}
}

// relink makes the forge's own stack again, in the order of the bases, if it was taken apart.
func (m *baseMover) relink(ctx context.Context, sent []Delivery) {
	if len(m.unlinked) == 0 {
		return
	}
	var chain []int
	for base := sent[0].Base; len(chain) < len(sent); {
		next := slices.IndexFunc(sent, func(d Delivery) bool { return d.Pull != nil && d.Pull.Base == base })
		if next < 0 {
			break
		}
		chain, base = append(chain, sent[next].Pull.Number), sent[next].Head
	}
	if len(chain) < 2 || len(chain) < len(sent) {
		m.log.Warn(codeUnlinked.Noticef("%s's own stack was taken apart, since it allows no change of base",
			m.srv.Dialect.Name).
			With(advice.Remark("if you want it back, link the %ss again on the server", m.srv.Dialect.Noun)))
		return
	}
	m.log.WarnOf(ctx, codeUnlinked, m.srv.Link(ctx, m.srv.Repo.Name, chain))
}
