package submit

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// View is what a run knows of the repository and, after [Job.Ask], of the server.
type View struct {
	connection.View
	// usual is the base that needs no record in this clone, whatever the server says.
	usual string
}

// Read finds the route and takes the snapshot. online allows asking a host which forge it is.
func (j Job) Read(ctx context.Context, online bool) (View, error) {
	refs, err := j.repo.Refs(ctx)
	if err == nil && j.branch == j.repo.Branch {
		_, err = refs.Tip(j.branch)
	}
	if err != nil {
		return View{}, err
	}
	q := stack.Query{Branch: j.branch, Base: j.opts.Base}
	if j.opts.Stack {
		q.Base, q.Onto = "", j.opts.Base
	}
	v, err := connection.Read(ctx, j.repo, refs, route.Request{
		HeadOwner: j.headOwner, Repo: j.opts.Repo, APIURL: j.opts.APIURL, Forge: j.opts.Forge, Probe: online,
	}, q)
	if err != nil {
		return View{}, err
	}
	return View{v, v.Snapshot.Trunk.Name}, j.checkSubject(v.Snapshot.Subject)
}

// ReadAgain brings a view up to date after a wait, a fetch or a rewrite. What the server has said is not asked again.
func (j Job) ReadAgain(ctx context.Context, v View) (View, error) {
	refs, err := j.repo.Refs(ctx)
	if v.Repo = j.repo; err != nil || maps.Equal(refs, v.Refs) {
		return v, err
	}
	repo, err := git.Open(ctx, j.opts.Dir) // for the records, which move with the refs
	if err != nil {
		return v, err
	}
	again, err := v.ReadAgain(ctx, repo.WithEnv(j.lock.Env()...), refs)
	if err != nil {
		return v, err
	}
	v = View{again, again.Snapshot.Trunk.Name}
	if err := j.checkSubject(v.Snapshot.Subject); err != nil || v.Server == nil {
		return v, err
	}
	return j.Ask(ctx, v)
}

func (j Job) checkSubject(b *stack.Branch) error {
	isUpto := func(other *stack.Branch) bool { return other.Name == j.opts.Upto }
	switch {
	case j.opts.Stack && (b == nil || b.Owner == stack.OwnerTrunk || b.RemoteOnly):
		return failure.Usage.Errorf("%s is in no stack: it is a trunk, or no local branch with commits", j.branch).
			Hint("switch to a branch of the stack").Next("to list the branches", advice.Git("branch"))
	case b == nil:
		return failure.Usage.Errorf("unknown branch %q", j.branch).
			Next("if it is new on the remote", j.repo.FetchOf(j.branch)).
			Next("to list the branches", advice.Git("branch", "-a"))
	case !j.opts.Stack:
		return nil
	case j.opts.Upto != "" && !slices.ContainsFunc(b.Stack(), isUpto):
		return failure.Usage.Errorf("--upto names %s, which is no branch of %s's stack", j.opts.Upto, j.branch).
			Next("to see the stack", j.commands.On(j.branch, advice.Zerg("stack"))...)
	case b.Trunk.Ref == "":
		return failure.Usage.Errorf("the trunk of a stack must be a branch, and %q is not one", b.Trunk.Name).
			Hint("name one with --base BRANCH")
	}
	return nil
}

// IsEmpty reports whether the subject has nothing that its trunk lacks.
func (v View) IsEmpty() bool { return !v.Snapshot.Graph.Has(v.Snapshot.Subject.Tip) }

// localStack names the local branches of the subject's stack, up to one if that is named.
func (v View) localStack(upto string) (names []string) {
	for _, b := range v.Snapshot.Subject.Stack() {
		if !b.RemoteOnly && !offer.IsBeyond(b, upto) {
			names = append(names, b.Name)
		}
	}
	return names
}

// relevant lists the branches that a run offers, and those below them.
func (o Options) relevant(s *stack.Snapshot) []*stack.Branch {
	if o.Stack {
		return offer.Branches(s, true)
	}
	return append(s.Subject.Lower(), s.Subject)
}
