package connection

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// View is what a command knows of the branches and their pull requests. Each comes by it the same way:
//
//	Read    the route, and the snapshot for the repository that it leads to
//	Ask     connect, find each branch's pull requests, and amend the snapshot by them
type View struct {
	Repo     *git.Repo
	Refs     git.Refs
	Snapshot *stack.Snapshot
	// Route is that of the snapshot's subject. Other branches may be pushed elsewhere: see [View.IsElsewhere].
	Route *route.Route

	// Server and Pulls are nil until [View.Ask]. Pulls has each branch that was asked about, by its name here.
	Server *Connection
	Pulls  map[string]BranchPulls

	to    route.Request
	query stack.Query
	// otherRepos gives the repository behind each remote that has branches, and is not the route's.
	otherRepos map[string]forge.Name
}

// Read finds the route of the query's branch, and takes the snapshot.
func Read(ctx context.Context, repo *git.Repo, refs git.Refs, to route.Request, q stack.Query) (View, error) {
	to.Branch = q.Branch
	found, err := route.Find(ctx, repo, to)
	if err != nil {
		return View{}, err
	}
	return View{Route: found, to: to, query: q}.ReadAgain(ctx, repo, refs)
}

// ReadAgain takes the snapshot anew. It lacks the server's word until the next [View.Ask], which repeats no request.
func (v View) ReadAgain(ctx context.Context, repo *git.Repo, refs git.Refs) (_ View, err error) {
	v.Repo, v.Refs = repo, refs
	q := v.query
	q.BaseRemote = v.OtherBaseRemote()
	if v.to.HeadOwner != "" || q.Branch != repo.Branch && refs[git.BranchPrefix+q.Branch].ID == "" {
		q.PushRemote = v.Route.Push.Name
	}
	if v.Snapshot, err = stack.Read(ctx, repo, refs, q); err != nil {
		return v, err
	}
	if subject := v.Snapshot.Subject; subject != nil && q.PushRemote == "" {
		if v.Route, err = v.Route.PushingTo(ctx, repo, subject.Remote.Remote, ""); err != nil {
			return v, err
		}
	}
	return v.withOtherRepos(ctx)
}

func (v View) withOtherRepos(ctx context.Context) (View, error) {
	v.otherRepos = map[string]forge.Name{}
	for _, b := range v.Snapshot.Branches {
		remote := b.Remote.Remote
		if _, known := v.otherRepos[remote]; known || remote == "" || remote == v.Route.Push.Name {
			continue
		}
		to, err := v.Route.PushingTo(ctx, v.Repo, remote, "")
		if err != nil {
			return v, err
		}
		v.otherRepos[remote] = to.HeadRepo
	}
	return v, nil
}

// OtherBaseRemote names the remote that receives the pull requests, if the config alone would lead to another.
func (v View) OtherBaseRemote() string {
	if v.Route.BaseRemote == v.Repo.Config.BaseRemote() {
		return ""
	}
	return v.Route.BaseRemote
}

// Branch returns a branch by name, or nil. Unlike the snapshot's method, it knows a subject that is a trunk.
func (v View) Branch(name string) *stack.Branch {
	if subject := v.Snapshot.Subject; subject != nil && name == subject.Name {
		return subject
	}
	return v.Snapshot.Branch(name)
}

// PullsOf returns a branch's pull requests. Of one that was not asked about, only the name on the server is known.
func (v View) PullsOf(b *stack.Branch) BranchPulls {
	if pulls, asked := v.Pulls[b.Name]; asked {
		return pulls
	}
	return BranchPulls{Head: b.Remote.Name}
}

// headRepo returns the repository that holds a branch, by the name that its remote has for it.
// A branch that is bound to no remote yet goes where the subject goes.
func (v View) headRepo(b *stack.Branch) forge.Name {
	repo, isOther := v.otherRepos[b.Remote.Remote]
	if isOther && b != v.Snapshot.Subject &&
		(b.Remote.Tip != "" || b.Stored.PullRequest > 0 || v.Repo.Config.PushRemote(b.Name) != "") {
		return repo
	}
	return v.Route.HeadRepo
}

// IsElsewhere reports whether a branch is pushed to another repository than the subject is.
func (v View) IsElsewhere(b *stack.Branch) bool {
	return !v.isSameRepo(v.headRepo(b), v.Route.HeadRepo)
}

// IsInFork reports whether a branch is pushed to another repository than the one that receives its pull request.
func (v View) IsInFork(b *stack.Branch) bool {
	return !v.Route.Repo.Name.IsZero() && !v.isSameRepo(v.headRepo(b), v.Route.Repo.Name)
}

// isSameRepo sees through the renames that the server has told of.
func (v View) isSameRepo(a, b forge.Name) bool {
	if v.Server != nil {
		a, b = v.Server.knownAs(a), v.Server.knownAs(b)
	}
	return a.Equal(b)
}

// NameHere returns the snapshot's name for a branch of the receiving repository, if it has a local one for it.
// A fork's branch of that name is another branch.
func (v View) NameHere(onServer string) (name string, found bool) {
	i := slices.IndexFunc(v.Snapshot.Branches, func(b *stack.Branch) bool {
		return !b.RemoteOnly && b.Remote.Name == onServer && !v.IsInFork(b)
	})
	if i < 0 {
		return onServer, false
	}
	return v.Snapshot.Branches[i].Name, true
}

// FindLanded has the snapshot look for some branches in their trunk. One that has landed
// may bring its former children into the list, so it goes on until none is new.
func (v View) FindLanded(ctx context.Context, list func(*stack.Snapshot) []*stack.Branch) error {
	store, done := odb.NewForReading(ctx, v.Repo)
	defer done()
	for searched := 0; ; {
		branches := list(v.Snapshot)
		if len(branches) == searched {
			return nil
		}
		if err := v.Snapshot.FindLanded(ctx, store, branches); err != nil {
			return err
		}
		searched = len(branches)
	}
}
