package edit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/lookup"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// subject is the range that a rewrite works on, and where it lies.
type subject struct {
	dropped droppedPaths // by drop --path
	*ranges.Range
	snapshot *stack.Snapshot
	base     git.Base
	// baseRevision names the base in commands that the user is to run.
	baseRevision string
	// fork is the commit of the base on which the branch starts.
	fork object.ID
	// inside are the other branches that point into the range.
	inside []insider
	// ifDone are the notices that hold only once the refs have moved.
	ifDone []advice.Notice
	// reachesBelow is set if --update-refs would give a longer range.
	reachesBelow bool
	// keepsPushed is set if the range leaves out what is pushed, for a team that never forces.
	keepsPushed bool
	// work, if set, is the last commit of the plan, and stands for uncommitted work.
	work *object.Commit
	// dropLines are the commits that the user's list drops, and edited those that they made at its stops.
	dropLines []string
	edited    []*object.Commit
	// follows is set if one of those has changed the code.
	follows restack.Files
	// takesStackAlong moves the branches in and above the range, unless the user has said not to.
	takesStackAlong bool
	// unpushed is asked of git early, and waited for late. It is nil if nobody is to be told.
	unpushed func() (git.CommitSet, error)
}

// readSubject reads the commits, and starts a plan that leaves them as they are.
func readSubject(ctx context.Context, t *txn.Txn, req request.Request) (*subject, error) {
	t.User.Progress("reading commits", 0, 0)
	query := stack.Query{Branch: t.Repo.Branch, Base: t.Options.Base}
	reading := git.Go(func() (*stack.Snapshot, error) { return stack.Read(ctx, t.Repo, t.Refs, query) })
	startErr := startGit(ctx, t)
	snapshot, err := reading()
	if err := cmp.Or(err, startErr); err != nil {
		return nil, err
	}
	_, isEdit := req.(request.Edit)
	wholeStack := t.Options.UpdateRefs == request.On ||
		isEdit && t.Options.UpdateRefs != request.Off && t.Options.ToBranch == ""
	if dependsOnLanded(req, t.Options, snapshot.Subject) {
		if err := findLanded(ctx, t, snapshot, wholeStack); err != nil {
			return nil, err
		}
	}
	s := &subject{snapshot: snapshot, base: snapshot.Editable(wholeStack)}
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
	listed, err := t.Lister.Range(t.Repo.Branch, t.Tip, s.base)
	if err != nil {
		return nil, err
	}
	if len(listed.IDs) == 0 && s.keepsPublished(t) {
		t.User.Notify(advice.TrunkPublished.Noticef(trunkPublished, t.Repo.Branch).With(offTheTrunk()))
	}
	t.Store.Know(listed.Objects)
	commits, err := t.Store.Commits(append(listed.IDs, listed.Fork))
	if err != nil {
		return nil, err
	}
	maker, err := ranges.NewMaker(t)
	if err != nil {
		return nil, err
	}
	s.Range, s.fork = ranges.New(maker, commits[:len(listed.IDs)]), listed.Fork
	if s.baseRevision = revisionOf(s.base, t.Refs, s.Original, s.fork); t.Options.Base != "" {
		s.Flags = []string{"--base", s.baseRevision}
	}
	if s.inside, err = findInsiders(ctx, t, s); err != nil {
		return nil, err
	}
	s.Planner.Stacked, err = movingTips(t, s.inside)
	return s, err
}

const trunkPublished = "%s is a trunk, and a trunk's published commits are never rewritten"

// keepsPublished reports whether the user has named a base below what a trunk has published.
func (s *subject) keepsPublished(t *txn.Txn) bool {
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

// resolve returns the commit of the range that a revision names.
func (s *subject) resolve(ctx context.Context, t *txn.Txn, rev string) (*object.Commit, error) {
	c, err := s.lookUp(ctx, t, s.current(rev))
	switch {
	case err != nil || s.Planner.Commit(c.ID) != nil:
		return c, err
	case s.IDs()[c.ID]:
		return nil, failure.Usage.Errorf("%s is gone once the branch is a straight line", c.Label()).
			With(advice.Again{With: "--no-linear", Without: []string{"linear"}}.Hint(ctx, "to keep the merges"))
	}
	if s.keepsPublished(t) {
		return nil, failure.Usage.Errorf("%s is out of reach: "+trunkPublished, c.Label(), t.Repo.Branch).
			With(offTheTrunk())
	}
	outside := lookup.NotAmong(c, t.Repo.Branch, s.base.Name).With(lookup.ListHint(s.baseRevision))
	if lowerCommits(s)[c.ID] {
		return nil, outside.Hint("it is on a branch below").
			With(withUpdateRefs().Hint(ctx, "to reach it, and move that branch along"))
	}
	return nil, outside.With(advice.Again{With: "--base", Needs: "REF"}.Hint(ctx, "to reach further back"))
}

func (s *subject) resolveAll(ctx context.Context, t *txn.Txn, revs []string) ([]*object.Commit, error) {
	if len(revs) == 0 {
		return nil, failure.Usage.Errorf("no commit is named").With(advice.SeeHelp("rewrite"))
	}
	commits := make([]*object.Commit, len(revs))
	for i, rev := range revs {
		var err error
		if commits[i], err = s.resolve(ctx, t, rev); err != nil {
			return nil, err
		}
	}
	return commits, nil
}

// lookUp returns the commit that a revision names, in the range or not.
func (s *subject) lookUp(ctx context.Context, t *txn.Txn, rev string) (*object.Commit, error) {
	if c := s.Planner.Abbreviated(rev); c != nil {
		return c, nil
	}
	c, err := lookup.Commit(ctx, t, rev, lookup.ListHint(s.baseRevision))
	if err != nil {
		return nil, err
	}
	return cmp.Or(s.InPlan(c.ID), s.InPlan(c.KnownAs()), c), nil
}
