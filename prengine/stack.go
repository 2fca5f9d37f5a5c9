package prengine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/compose"
)

// previewStack is the flow of [Preview] for a stack.
func (s *session) previewStack(ctx context.Context, refs git.Refs) (Result, error) {
	layers, err := s.readStack(ctx, refs)
	if err != nil {
		return Result{}, err
	}
	proposals, err := s.proposeStack(ctx, layers, s.route.IsFork())
	if err != nil {
		return Result{}, err
	}
	sent := make([]delivery, len(proposals))
	for i, p := range proposals {
		sent[i].Ref = s.recordedRef(p.branch)
	}
	for i, p := range proposals {
		ref := sent[i].Ref
		sent[i].Result = s.result(s.withPlace(p, proposals, sent))
		sent[i].Outcome, sent[i].Ref = Previewed, ref
	}
	return s.stackResult(layers, sent), nil
}

// submitStack is the flow of [Submit] for a stack. No draft is saved after a
// failure, since all of the text is composed.
func (s *session) submitStack(ctx context.Context, refs git.Refs) (Result, error) {
	layers, err := s.readStack(ctx, refs)
	if err != nil {
		return Result{}, err
	}
	// The stack may have grown while we waited for the lock.
	if err := s.lock.Extend(ctx, branchesOf(layers), s.lockOptions()); err != nil {
		return Result{}, err
	}
	if err := s.repo.RefusePaused(s.feature, branchesOf(layers)...); err != nil {
		return Result{}, err
	}
	srv, err := s.connect(ctx)
	if err == nil {
		err = s.lookUpStack(ctx, srv, layers)
	}
	var proposals []proposal
	if err == nil {
		proposals, err = s.proposeStack(ctx, layers, srv.isFork())
	}
	if err == nil {
		err = s.checkBottoms(ctx, srv, layers, proposals)
	}
	if err == nil && s.opts.NoPush {
		err = s.checkMovesWithoutPush(proposals)
	}
	if err != nil {
		return Result{}, failure.WithHint(err, "nothing was pushed or sent")
	}
	var sent []delivery
	if len(proposals) > 0 {
		sent, err = s.publish(ctx, srv, proposals, s.emptiedPulls(layers)...)
	} else {
		s.pointToFormerChildren(ctx, refs, layers)
	}
	if err != nil {
		for _, d := range sent {
			err = failure.WithHint(err, "%s: %s", d.Branch, s.howFar(d))
		}
		err = failure.WithHint(err, "%s, which finishes the rest", safeToRerun)
	}
	return s.stackResult(layers, sent), err
}

// checkBottoms applies keepTrunkOut to the proposals that stand on no other branch of the stack.
func (s *session) checkBottoms(ctx context.Context, srv *server, layers []*layer, proposals []proposal) (err error) {
	for i, p := range proposals {
		if slices.ContainsFunc(layers, func(l *layer) bool { return l.isLocal() && l.remote.Name == p.base.Branch }) {
			continue
		}
		if proposals[i], err = s.keepTrunkOut(ctx, srv, p, givenText{}); err != nil {
			return err
		}
		s.warnAll(proposals[i].baseWarnings[len(p.baseWarnings):])
	}
	return nil
}

// emptiedPulls returns the user's open pull requests whose branches have no commits left.
func (s *session) emptiedPulls(layers []*layer) (pulls []*forge.Pull) {
	for _, l := range layers {
		if len(l.rng.IDs) == 0 && l.pull != nil && s.isPushed(l.offer) && s.record(l.branch).PullRequest == l.pull.Number {
			pulls = append(pulls, l.pull)
		}
	}
	return pulls
}

// checkMovesWithoutPush refuses to change bases by a stack that the server does not
// have: there, the new base may contain the head.
func (s *session) checkMovesWithoutPush(proposals []proposal) error {
	moves := slices.ContainsFunc(proposals, func(p proposal) bool { return p.pull != nil && p.pull.Base != p.base.Branch })
	unpushed := slices.IndexFunc(proposals, func(p proposal) bool { return p.pull != nil && p.pull.Tip != string(p.tip) })
	if !moves || unpushed < 0 {
		return nil
	}
	return failure.Usage.Errorf("the bases cannot change while the server has another %s", proposals[unpushed].branch).
		Hint("to push it too, run: %s", s.prCommand("--stack"))
}

// proposeStack gives each branch that is to have a pull request its base and its text.
func (s *session) proposeStack(ctx context.Context, layers []*layer, fromFork bool) (proposals []proposal, err error) {
	var stale []string
	for _, l := range layers {
		if l.skip != "" {
			continue
		}
		// The base is the nearest branch below that is still there to be merged into.
		below := l.below
		for below != nil && below.gone {
			below = below.below
		}
		if l.base.Branch = l.trunk; below != nil {
			l.base.Branch = below.remote.Name
		}
		if fromFork && below != nil && below.isLocal() {
			l.skip = "it " + s.waitsFor(below.branch)
			continue
		}
		if l.description, err = s.describe(ctx, l.offer, givenText{}); err != nil {
			return nil, fmt.Errorf("%s: %w", l.branch, err)
		}
		for _, warning := range l.advice {
			s.warn(s.about(l.proposal, warning))
		}
		if proposals = append(proposals, l.proposal); l.stale || l.below != below {
			stale = append(stale, l.branch)
		}
	}
	if len(stale) > 0 {
		s.warn(fmt.Sprintf("a parent has moved or been merged under %s; the text leaves out its old commits, and to drop them, run: %s",
			strings.Join(stale, ", "), s.syncCommand(s.branch)))
	}
	return proposals, nil
}

// waitsFor says why a branch in a fork gets no pull request into its parent.
func (s *session) waitsFor(parent string) string {
	return fmt.Sprintf("waits until %s is merged, since a branch of a fork cannot be the base of a %s", parent, s.noun())
}

// withPlace adds to a proposal's text where it forks from its parent, and the list of
// all that it stands on and that stand on it. A run for one branch leaves the list as it is.
func (s *session) withPlace(p proposal, all []proposal, sent []delivery) proposal {
	fork := p.fork
	if !p.stale && !s.isStacked(p.offer) {
		fork = ""
	}
	if p.text = p.text.WithFork(fork); !s.opts.Stack {
		return p
	}
	// Parents come first, so one pass down finds those below, and one pass up those above.
	own := slices.IndexFunc(all, func(other proposal) bool { return other.branch == p.branch })
	entry := func(i int) compose.StackEntry {
		return compose.StackEntry{Ref: sent[i].Ref, Branch: all[i].remote.Name, Current: i == own}
	}
	entries := []compose.StackEntry{entry(own)}
	for i, base := own-1, p.base.Branch; i >= 0; i-- {
		if all[i].remote.Name == base {
			entries, base = slices.Insert(entries, 0, entry(i)), all[i].base.Branch
		}
	}
	above := map[string]bool{p.remote.Name: true}
	for i := own + 1; i < len(all); i++ {
		if above[all[i].base.Branch] {
			entries, above[all[i].remote.Name] = append(entries, entry(i)), true
		}
	}
	p.text = p.text.WithStack(entries)
	return p
}

func (s *session) recordedRef(branch string) string {
	if number := s.record(branch).PullRequest; number > 0 {
		return s.route.Dialect.Ref(number)
	}
	return ""
}

// stackResult is that of the session's branch, with those of all local branches.
func (s *session) stackResult(layers []*layer, sent []delivery) (own Result) {
	var all []Result
	for _, l := range layers {
		r := Result{Outcome: Skipped, Reason: l.skip, Branch: l.branch, Base: l.base.Branch, Head: l.remote.Name, Tip: string(l.tip)}
		if i := slices.IndexFunc(sent, func(d delivery) bool { return d.Branch == l.branch }); i >= 0 {
			r = sent[i].Result
		} else if pull := cmp.Or(l.pull, l.merged); pull != nil && (l.pull != nil || l.landed) {
			r.Title = pull.Title
			s.show(&r, pull)
		}
		if l.isLocal() {
			all = append(all, r)
		}
		if l.branch == s.branch {
			own = r
		}
	}
	own.Stack = all
	return own
}
