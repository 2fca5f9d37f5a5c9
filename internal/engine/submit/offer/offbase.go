package offer

import (
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// A clone that has never seen a pull request takes its branch to stand on the trunk,
// and may move it there:
//
//	main ── M ── R' ── F'     fix, moved
//	  └──── R                 release, the base of its pull request
//
// The pull request would then offer M and R' too, and take its title from M.

// TrunkGuard keeps the trunk's commits out of a pull request into another base.
type TrunkGuard struct{ Facts }

// FindTrunkCommits looks for them in the offer of an open pull request.
func (g TrunkGuard) FindTrunkCommits(ctx context.Context, o Offer) (connection.TrunkCommits, error) {
	switch {
	case o.Open == nil:
		return connection.TrunkCommits{}, nil
	case o.Place.CopiesParent:
		return g.TrunkCommitsIn(ctx, o.Place, o.Tip, o.Base)
	}
	// The local parent counts too: after a sync, it has the trunk's commits before the server's does.
	return g.TrunkCommitsIn(ctx, o.Place, o.Tip, o.Base, o.ParentCommit)
}

// LeaveOut takes the trunk's commits out of an offer's range, unless they are all that it is about.
func (g TrunkGuard) LeaveOut(ctx context.Context, o Offer, found connection.TrunkCommits) (Offer, error) {
	base := o.Range.Base
	base.Tips = slices.Concat(base.Tips, found.IDs)
	rng, err := g.Repo.RangeOf(ctx, o.Branch, o.Tip, base)
	if err != nil || len(rng.IDs) == len(o.Range.IDs) ||
		!slices.ContainsFunc(rng.IDs, func(id object.ID) bool { return !found.Shown.IsMerge(id) }) {
		return o, err
	}
	o.Range, o.TidyBase = rng, string(rng.Fork)
	return o, nil
}

// AboutTrunkCommits says so if the pull request shows commits of the trunk that its text is not about.
func (g TrunkGuard) AboutTrunkCommits(o Offer, found connection.TrunkCommits) []advice.Notice {
	if slices.Contains(o.Range.IDs, found.IDs[0]) {
		return nil
	}
	notice := codeTrunkCommits.Noticef("%s shows %s of %s that %s lacks, which the text leaves out",
		g.ref(o.Open), phrase.Count(len(found.IDs), "commit"), found.Trunk, o.Base)
	if found.AreStoodOn() && !o.IntoParent {
		notice = notice.Next("to leave those commits behind",
			g.Commands.On(o.Branch, advice.Zerg("onto", o.Base), g.Commands.PR())...)
	}
	return []advice.Notice{notice}
}

// CheckStillOnBase refuses a push that would bring the trunk's commits into the pull request, a branch
// that has copies of its base's, or a text that would take its title from them, unless the user has named the base.
func (g TrunkGuard) CheckStillOnBase(
	ctx context.Context, o Offer, found connection.TrunkCommits, retitles bool,
) error {
	if !found.AreStoodOn() || g.Base != "" || o.Open.Base != o.Base {
		return nil
	}
	// If this clone lacks what the pull request has now, the lease refuses the push.
	before, err := CommitOf(ctx, g.Repo, o.Open)
	bringsNone := before == "" || KnownToHave(ctx, g.Repo, before, found.IDs[0])
	if err != nil || bringsNone && !retitles && !o.Place.CopiesParent {
		return err
	}
	ref := g.ref(o.Open)
	refusal := failure.Failed.Errorf("%s is into %s, but %s has been moved onto %s, and would bring in %s of %s",
		ref, o.Base, o.Branch, found.Trunk, phrase.Count(len(found.IDs), "commit"), found.Trunk)
	if base := g.Pulls[g.branchNamed(o.Place, o.Base)]; base.Open == nil && base.Merged != nil {
		return refusal.Hint("%s was merged in %s", o.Base, g.ref(base.Merged)).
			Next("to move "+ref+" too", g.Commands.Into(base.Merged.Base))
	}
	back, err := g.wayBack(ctx, o, found)
	if err != nil {
		return err
	}
	return refusal.Next("to put it back on "+o.Base, g.Commands.On(o.Branch, back...)...).
		Next(fmt.Sprintf("to move %s to %s on purpose, with all of its commits", ref, found.Trunk),
			g.Commands.Into(found.Trunk))
}

// wayBack returns the commands that put the branch on its base again. An undo serves
// only while a sync is the last thing that happened to the branch.
func (g TrunkGuard) wayBack(ctx context.Context, o Offer, found connection.TrunkCommits) ([]advice.Command, error) {
	log := o.Reflog()
	if len(log) > 1 && reflog.IsSync(log[0]) && !KnownToHave(ctx, g.Repo, log[1].ID, found.IDs[0]) {
		return []advice.Command{advice.Zerg("undo"), g.Commands.Call.Sync("--base", o.Base)}, nil
	}
	last, err := g.lastBorrowed(ctx, found)
	onto := o.Base
	if g.Refs[git.BranchPrefix+onto].ID == "" {
		onto = g.Route.BaseRemote + "/" + onto
	}
	return []advice.Command{advice.Git("rebase", "--onto", onto, last.Short())}, err
}

// lastBorrowed returns the newest commit of the branch's line before its own begin: one of
// the trunk's, or a copy of one of the base's.
func (g TrunkGuard) lastBorrowed(ctx context.Context, found connection.TrunkCommits) (object.ID, error) {
	first := slices.IndexFunc(found.Line, func(id object.ID) bool { return slices.Contains(found.IDs, id) })
	commits, err := g.Repo.Commits(ctx, slices.Concat(found.Line[:first], found.OfBase))
	if err != nil {
		return "", err
	}
	originals := commits[first:]
	for first > 0 && slices.ContainsFunc(originals, commits[first-1].IsVersionOf) {
		first--
	}
	return found.Line[first], nil
}
