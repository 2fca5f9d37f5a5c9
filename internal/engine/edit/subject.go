package edit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// subject is what a rewrite has read: the commits that it works on, and where they lie. No step changes it.
type subject struct {
	snapshot *stack.Snapshot
	// commits come parents first, and inRange has their ids.
	commits []*object.Commit
	inRange git.CommitSet
	base    git.Base
	// baseRevision names the base in commands that the user is to run.
	baseRevision string
	// fork is the commit of the base on which the branch starts.
	fork object.ID
	// inside are the other branches that point into the range.
	inside []insider
	// reachesBelow is set if --update-refs would give a longer range.
	reachesBelow bool
	// keepsPushed is set if the range leaves out what is pushed, for a team that never forces.
	keepsPushed bool
	// unpushed is asked of git early, and waited for late. It is nil if nobody is to be told.
	unpushed func() (git.CommitSet, error)
}

func readSubject(ctx context.Context, t *txn.Txn, req request.Request) (subject, error) {
	t.User.Progress("reading commits", 0, 0)
	query := stack.Query{Branch: t.Repo.Branch, Base: t.Options.Base}
	reading := git.Go(func() (*stack.Snapshot, error) { return stack.Read(ctx, t.Repo, t.Refs, query) })
	startErr := startGit(ctx, t)
	snapshot, err := reading()
	if err := cmp.Or(err, startErr); err != nil {
		return subject{}, err
	}
	_, isEdit := req.(request.Edit)
	wholeStack := t.Options.UpdateRefs == request.On ||
		isEdit && t.Options.UpdateRefs != request.Off && t.Options.ToBranch == ""
	if dependsOnLanded(req, t.Options, snapshot.Subject) {
		if err := findLanded(ctx, t, snapshot, wholeStack); err != nil {
			return subject{}, err
		}
	}
	s := subject{snapshot: snapshot, base: snapshot.Editable(wholeStack)}
	s.reachesBelow = t.Options.ToBranch == "" && snapshot.Editable(true).Name != s.base.Name
	_, isAbsorb := req.(request.Absorb)
	if (t.Command == report.CommandTidy || isAbsorb) && t.Options.ToBranch == "" {
		s.base = snapshot.Unpushed(s.base)
		if snapshot.Merges() && snapshot.IsPushed(snapshot.Subject) && !t.Options.WillPush {
			s.keepsPushed, s.reachesBelow = true, false
		}
	}
	t.Checkpoint.Base = s.base.Name
	if t.Options.ToBranch == "" && !t.Options.WillPush && len(t.Refs.Under(git.RemotePrefix)) > 0 {
		s.unpushed = git.Go(func() (git.CommitSet, error) { return t.Repo.Unpushed(ctx, t.Tip, s.base) })
	}
	listed, err := t.Lister.Range(ctx, t.Repo.Branch, t.Tip, s.base)
	if err != nil {
		return subject{}, err
	}
	if len(listed.IDs) == 0 && s.keepsPublished(t) {
		t.User.Notify(advice.TrunkPublished.Noticef(trunkPublished, t.Repo.Branch).With(offTheTrunk()))
	}
	t.Store.Know(listed.Objects)
	commits, err := t.Store.Commits(append(listed.IDs, listed.Fork))
	if err != nil {
		return subject{}, err
	}
	s.commits, s.fork, s.inRange = commits[:len(listed.IDs)], listed.Fork, git.CommitSet{}
	for _, id := range listed.IDs {
		s.inRange[id] = true
	}
	s.baseRevision = revisionOf(s.base, t.Refs, s.commits, s.fork)
	s.inside, err = findInsiders(ctx, t, s)
	return s, err
}

// startPlan returns a range whose plan leaves the commits as they are.
func startPlan(t *txn.Txn, s subject) (*ranges.Range, error) {
	maker, err := ranges.NewMaker(t)
	if err != nil {
		return nil, err
	}
	r := ranges.New(maker, s.commits)
	if t.Options.Base != "" {
		r.Flags = []string{"--base", s.baseRevision}
	}
	r.Planner.Stacked, err = movingTips(t, s.inside)
	return r, err
}

const trunkPublished = "%s is a trunk, and a trunk's published commits are never rewritten"

// keepsPublished reports whether the user has named a base below what a trunk has published.
func (s subject) keepsPublished(t *txn.Txn) bool {
	named := s.snapshot.Range().Tips
	return s.snapshot.Subject.Owner == stack.OwnerTrunk && t.Options.Base != "" &&
		!slices.Contains(named, t.Tip) && len(s.base.Tips) > len(named)
}

func offTheTrunk() advice.Hint {
	return advice.Next("to rewrite a copy of them, first start a branch", advice.Git("switch", "-c").Needing("NAME"))
}

// startGit starts the processes that a rewrite will need, so that they are ready when it does.
func startGit(ctx context.Context, t *txn.Txn) (err error) {
	t.AskForCommitter(ctx)
	if t.Command != report.CommandReword { // which seldom reads more than the range brings along
		err = t.Store.Start()
	}
	return cmp.Or(err, t.Prepare(ctx))
}

// dependsOnLanded is false for a reword of one commit on a branch that has had no parent. That makes
// the same commits whatever has landed, and to search a busy trunk would take most of its time.
func dependsOnLanded(req request.Request, opts request.Options, b *stack.Branch) bool {
	_, isReword := req.(request.Reword)
	return !isReword || opts.Interactive || b.Record.Base() != ""
}

// findLanded has the snapshot look for a start of the range that the trunk has, if that has gained anything.
func findLanded(ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, wholeStack bool) error {
	b := snapshot.Subject
	if t.Options.Base != "" || b.Owner == stack.OwnerTrunk ||
		len(b.Commits) > git.MaxRange || !snapshot.ReachesTrunk(b) {
		return nil
	}
	if incoming, err := snapshot.Incoming(ctx, t.Store, b)(); err != nil || len(incoming) == 0 {
		return err
	}
	branches := []*stack.Branch{b}
	if wholeStack {
		branches = append(b.Lower(), b)
	}
	return snapshot.FindLanded(ctx, t.Store, branches)
}

// revisionOf names a base for commands. Its own name will not do if that is relative to HEAD, or
// if its local branch is stale or missing: then it is the newest of its commits that the range has.
func revisionOf(base git.Base, refs git.Refs, commits []*object.Commit, fork object.ID) string {
	if len(base.Tips) == 1 && (base.Remote != "" || refs[git.BranchPrefix+base.Name].ID != "") {
		return base.Name
	}
	newest, inRange := fork, git.CommitSet{}
	for _, c := range commits {
		if inRange[c.ID] = true; c.IsMerge() && !inRange[c.Parents[1]] {
			newest = c.Parents[1]
		}
	}
	if refs[git.BranchPrefix+base.Name].ID == newest {
		return base.Name
	}
	return fmt.Sprintf("%.12s", newest)
}
