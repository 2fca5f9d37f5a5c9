package prengine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// A clone that has never seen a pull request takes its branch to stand on the trunk,
// and may move it there:
//
//	main ── M ── R' ── F'     fix, moved
//	  └──── R                 release, the base of its pull request
//
// The pull request would then offer M and R' too, and take its title from M.

// trunkCommits are those of the trunk that a pull request into another base would show.
type trunkCommits struct {
	trunk string
	ids   []object.ID // parents first
	// shown is all that it would show, and line is its first-parent line, newest first.
	shown *git.Graph
	line  []object.ID
	// ofBase lists the commits that the base has and the trunk lacks.
	ofBase []object.ID
}

// keepTrunkOut refuses a branch that was moved from its open pull request's base onto the
// trunk. Trunk commits that are there on purpose, or by a merge, never give it a new title.
func (s *session) keepTrunkOut(ctx context.Context, srv *server, p proposal, given givenText) (proposal, error) {
	found, err := s.findTrunkCommits(ctx, srv, p)
	if err != nil || len(found.ids) == 0 {
		return p, err
	}
	retitles := func() bool {
		return given.title == "" && p.text.Update(p.pull.Title, p.pull.Body, p.overwrite).Title != nil
	}
	if retitles() {
		if p, err = s.describeWithout(ctx, p, found, given); err != nil {
			return p, err
		}
	}
	onTrunk := slices.ContainsFunc(found.ids, func(id object.ID) bool { return slices.Contains(found.line, id) })
	if !onTrunk || s.opts.Base != "" || p.pull.Base != p.base.Branch {
		return p, nil
	}
	// If this clone lacks what the pull request has now, the lease refuses the push.
	before, err := s.commitOf(ctx, p.pull)
	if err != nil || (before == "" || s.isKnownToHave(ctx, before, found.ids[0])) && !retitles() {
		return p, err
	}
	return p, s.movedOffBase(ctx, srv, p, found)
}

func (s *session) findTrunkCommits(ctx context.Context, srv *server, p proposal) (found trunkCommits, err error) {
	found.trunk = cmp.Or(s.repo.Config.Setting("base"), srv.repo.DefaultBranch)
	if p.pull == nil || found.trunk == p.base.Branch || stack.IsLongLived(s.repo.Config, p.branch) {
		return found, nil
	}
	trunk, trunkErr := s.repo.ResolveBase(ctx, p.refs, found.trunk)
	base, baseErr := s.repo.ResolveBase(ctx, p.refs, p.base.Branch)
	if trunkErr != nil || baseErr != nil || trunk.Branch == "" || trunk.Branch == base.Branch || trunk.Branch == p.branch {
		return found, ctx.Err()
	}
	// The local parent counts too: after a sync, it has the trunk's commits before the server's does.
	tips := slices.Concat(base.Tips, s.withServerCopy(p.offer, base).Tips, []object.ID{p.fork})
	tips = slices.DeleteFunc(tips, func(id object.ID) bool { return id == "" })
	if found.shown, err = s.repo.ReadGraph(ctx, []object.ID{p.tip}, tips); err != nil {
		return found, err
	}
	aboveTrunk, err := s.repo.ReadGraph(ctx, append(tips, p.tip), trunk.Tips)
	found.trunk, found.ofBase = trunk.Branch, aboveTrunk.Between(base.Tips[0])
	found.ids = slices.DeleteFunc(found.shown.Between(p.tip), aboveTrunk.Has)
	for id := p.tip; found.shown.Has(id); id = cmp.Or(found.shown.Parents(id)...) {
		found.line = append(found.line, id)
	}
	return found, err
}

// describeWithout composes the text again without the trunk's commits, unless they are all that it is about.
func (s *session) describeWithout(ctx context.Context, p proposal, found trunkCommits, given givenText) (proposal, error) {
	o, err := s.without(ctx, p.offer, slices.Clone(found.ids)...)
	hasOwn := slices.ContainsFunc(o.rng.IDs, func(id object.ID) bool { return !found.shown.IsMerge(id) })
	if err != nil || !hasOwn || len(o.rng.IDs) == len(p.rng.IDs) {
		return p, err
	}
	text, err := s.describe(ctx, o, given)
	if err != nil {
		return p, err
	}
	o.baseWarnings = append(o.baseWarnings, fmt.Sprintf("%s shows %s of %s that %s lacks, which the text leaves out",
		s.ref(p.pull), phrase.Count(len(found.ids), "commit"), found.trunk, p.base.Branch))
	p.offer, p.description = o, text
	return p, nil
}

// movedOffBase is the refusal, with both ways out.
func (s *session) movedOffBase(ctx context.Context, srv *server, p proposal, found trunkCommits) error {
	base := p.base.Branch
	refusal := failure.Failed.Errorf("%s is into %s, but %s has been moved onto %s, and would bring in %s of %s",
		s.ref(p.pull), base, p.branch, found.trunk, phrase.Count(len(found.ids), "commit"), found.trunk)
	landed, err := s.landedParent(ctx, srv, p.refs, base)
	if err != nil {
		return err
	}
	if landed != nil {
		return refusal.Hint("%s was merged in %s; to move %s too, run: %s", base, s.ref(landed.Pull), s.ref(p.pull), s.moveCommand(landed.Base))
	}
	back, err := s.wayBack(ctx, p, found)
	if err != nil {
		return err
	}
	return refusal.Hint("to put it back on %s, run: %s", base, s.onBranch(p.branch, back)).
		Hint("to move %s to %s on purpose, with all of its commits: %s", s.ref(p.pull), found.trunk, s.moveCommand(found.trunk))
}

// moveCommand returns the command that moves a pull request to another base.
func (s *session) moveCommand(base string) string {
	flags := "--base " + phrase.Quote(base)
	if s.opts.Stack {
		flags = "--stack " + flags
	}
	return s.prCommand(flags)
}

// wayBack returns the command that puts the branch on its base again. An undo serves
// only while a sync is the last thing that happened to the branch.
func (s *session) wayBack(ctx context.Context, p proposal, found trunkCommits) (string, error) {
	ref := git.BranchPrefix + p.branch
	logs, err := s.repo.Moves(ctx, []string{ref})
	if err != nil {
		return "", err
	}
	if moves := logs[ref]; len(moves) > 1 && strings.HasPrefix(moves[0].Message, stack.SyncReason(nil)) && !s.isKnownToHave(ctx, moves[1].ID, found.ids[0]) {
		return "git zerg undo && git zerg sync --base " + phrase.Quote(p.base.Branch), nil
	}
	last, err := s.lastBorrowed(ctx, found)
	onto := p.base.Branch
	if p.refs[git.BranchPrefix+onto].ID == "" {
		onto = s.route.BaseRemote + "/" + onto
	}
	return fmt.Sprintf("git rebase --onto %s %s", phrase.Quote(onto), last.Short()), err
}

// lastBorrowed returns the newest commit of the branch's line before its own begin: one of
// the trunk's, or a copy of one of the base's.
func (s *session) lastBorrowed(ctx context.Context, found trunkCommits) (object.ID, error) {
	first := slices.IndexFunc(found.line, func(id object.ID) bool { return slices.Contains(found.ids, id) })
	commits, err := s.repo.Commits(ctx, slices.Concat(found.line[:first], found.ofBase))
	if err != nil {
		return "", err
	}
	originals := commits[first:]
	for first > 0 && slices.ContainsFunc(originals, commits[first-1].IsVersionOf) {
		first--
	}
	return found.line[first], nil
}
