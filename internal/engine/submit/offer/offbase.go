package offer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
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

// TrunkCommits are those of the trunk that a pull request into another base would show.
type TrunkCommits struct {
	trunk string
	ids   []object.ID // parents first
	// shown is all that it would show, and line is its first-parent line, newest first.
	shown *git.Graph
	line  []object.ID
	// ofBase lists the commits that the base has and the trunk lacks.
	ofBase []object.ID
}

// Any reports whether there are some.
func (t TrunkCommits) Any() bool { return len(t.ids) > 0 }

// FindTrunkCommits looks for them in the offer of an open pull request.
func (g TrunkGuard) FindTrunkCommits(ctx context.Context, o Offer) (found TrunkCommits, err error) {
	trunk, base := g.Snapshot.Trunk, g.Repo.Config.BranchBase(g.Refs, o.Base)
	if o.Open == nil || trunk.Name == o.Base || trunk.Ref == "" || o.Place.Owner == stack.OwnerTrunk ||
		len(base.Tips) == 0 {
		return found, nil
	}
	// The local parent counts too: after a sync, it has the trunk's commits before the server's does.
	tips := append(slices.Clone(base.Tips), g.Route.BaseTip(g.Refs, o.Base))
	if !o.Place.CopiesParent {
		tips = append(tips, o.ParentCommit)
	}
	tips = slices.DeleteFunc(tips, func(id object.ID) bool { return id == "" })
	if found.shown, err = g.Repo.ReadGraph(ctx, []object.ID{o.Tip}, tips); err != nil {
		return found, err
	}
	aboveTrunk, err := g.Repo.ReadGraph(ctx, append(tips, o.Tip), g.Repo.Config.BranchBase(g.Refs, trunk.Name).Tips)
	if err != nil {
		return found, err
	}
	found.trunk, found.ofBase = trunk.Name, aboveTrunk.Between(base.Tips[0])
	found.ids = slices.DeleteFunc(found.shown.Between(o.Tip), aboveTrunk.Has)
	for id := o.Tip; found.shown.Has(id); id = cmp.Or(found.shown.Parents(id)...) {
		found.line = append(found.line, id)
	}
	return found, nil
}

// LeaveOut takes the trunk's commits out of an offer's range, unless they are all that it is about.
func (g TrunkGuard) LeaveOut(ctx context.Context, o Offer, found TrunkCommits) (Offer, error) {
	base := o.Range.Base
	base.Tips = slices.Concat(base.Tips, found.ids)
	rng, err := g.Repo.RangeOf(ctx, o.Branch, o.Tip, base)
	if err != nil || len(rng.IDs) == len(o.Range.IDs) ||
		!slices.ContainsFunc(rng.IDs, func(id object.ID) bool { return !found.shown.IsMerge(id) }) {
		return o, err
	}
	o.Range, o.TidyBase = rng, string(rng.Fork)
	return o, nil
}

// AboutTrunkCommits says so if the pull request shows commits of the trunk that its text is not about.
func (g TrunkGuard) AboutTrunkCommits(o Offer, found TrunkCommits) []advice.Notice {
	if slices.Contains(o.Range.IDs, found.ids[0]) {
		return nil
	}
	return []advice.Notice{codeTrunkCommits.Noticef("%s shows %s of %s that %s lacks, which the text leaves out",
		g.ref(o.Open), phrase.Count(len(found.ids), "commit"), found.trunk, o.Base)}
}

// CheckStillOnBase refuses a push that would bring the trunk's commits into the pull request, a branch
// that has copies of its base's, or a text that would take its title from them, unless the user has named the base.
func (g TrunkGuard) CheckStillOnBase(ctx context.Context, o Offer, found TrunkCommits, retitles bool) error {
	onTrunk := slices.ContainsFunc(found.ids, func(id object.ID) bool { return slices.Contains(found.line, id) })
	if !onTrunk || g.Base != "" || o.Open.Base != o.Base {
		return nil
	}
	// If this clone lacks what the pull request has now, the lease refuses the push.
	before, err := CommitOf(ctx, g.Repo, o.Open)
	bringsNone := before == "" || KnownToHave(ctx, g.Repo, before, found.ids[0])
	if err != nil || bringsNone && !retitles && !o.Place.CopiesParent {
		return err
	}
	ref := g.ref(o.Open)
	refusal := failure.Failed.Errorf("%s is into %s, but %s has been moved onto %s, and would bring in %s of %s",
		ref, o.Base, o.Branch, found.trunk, phrase.Count(len(found.ids), "commit"), found.trunk)
	if base := g.Pulls[g.branchNamed(o.Place, o.Base)]; base.Open == nil && base.Merged != nil {
		return refusal.Hint("%s was merged in %s", o.Base, g.ref(base.Merged)).
			Next("to move "+ref+" too", g.Commands.Into(base.Merged.Base))
	}
	back, err := g.wayBack(ctx, o, found)
	if err != nil {
		return err
	}
	return refusal.Next("to put it back on "+o.Base, g.Commands.On(o.Branch, back...)...).
		Next(fmt.Sprintf("to move %s to %s on purpose, with all of its commits", ref, found.trunk),
			g.Commands.Into(found.trunk))
}

// wayBack returns the commands that put the branch on its base again. An undo serves
// only while a sync is the last thing that happened to the branch.
func (g TrunkGuard) wayBack(ctx context.Context, o Offer, found TrunkCommits) ([]advice.Command, error) {
	log := o.Reflog()
	if len(log) > 1 && reflog.IsSync(log[0]) && !KnownToHave(ctx, g.Repo, log[1].ID, found.ids[0]) {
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
func (g TrunkGuard) lastBorrowed(ctx context.Context, found TrunkCommits) (object.ID, error) {
	first := slices.IndexFunc(found.line, func(id object.ID) bool { return slices.Contains(found.ids, id) })
	commits, err := g.Repo.Commits(ctx, slices.Concat(found.line[:first], found.ofBase))
	if err != nil {
		return "", err
	}
	originals := commits[first:]
	for first > 0 && slices.ContainsFunc(originals, commits[first-1].IsVersionOf) {
		first--
	}
	return found.line[first], nil
}
