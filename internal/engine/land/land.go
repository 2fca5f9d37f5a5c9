// Package land has the steps by which pull requests are merged, from the bottom of a stack. Package
// workflow takes them in rounds, with a sync and a push in between where those are needed:
//
//	Read        the snapshot, and the pull requests from the trunk up to the branch
//	ClearAway   retarget the children of what has landed, and delete its branch on the server
//	Judge       whether the next one may be merged
//	Merge       that one, by naming its commit
//
// A round starts from what the server and the repository say, and from nothing else. So a run
// that was killed, or whose reply was lost, is finished by running it again.
package land

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Options say what is to land, and how.
type Options struct {
	Repo, APIURL, Forge, Token string
	// Stack takes the branches below too.
	Stack bool
	// Method is empty for the repository's own.
	Method Method
	// Anyway waives our own caution, and never a rule of the server.
	Anyway bool
	// OwnRun, in a CI job, is a part of the address of that job's check. It cannot wait for itself.
	OwnRun string
	// Chosen has, by branch, the number of the pull request that an earlier round has gone by.
	Chosen map[string]int
	Notify func(advice.Notice)
	// Call is the command that asks for this, from which the hints are made.
	Call advice.Call
}

// Method is how a pull request's commits reach its base.
type Method = forge.MergeMethod

// ParseMethod reads the name of a method, which may be empty.
func ParseMethod(name string) (Method, error) {
	methods := []Method{"", forge.MethodSquash, forge.MethodMerge, forge.MethodRebase}
	if method := Method(name); slices.Contains(methods, method) {
		return method, nil
	}
	return "", failure.Usage.Errorf("there is no method %q", name).Hint("use squash, merge or rebase")
}

// Step is a branch and its pull request.
type Step struct {
	Name string
	// Branch is nil for a landed one that is gone.
	Branch *stack.Branch
	Pull   *forge.Pull
}

// View is what one round knows.
type View struct {
	connection.View
	// Landed are merged: the branch itself, or those that it stood on. Open are still to be, bottom first.
	Landed, Open []Step
	// Above are your branches that stand on it, and whose open pull requests have just their commits.
	// Parents come first.
	Above []Step
	// Parted is set if the pull request of a branch above goes elsewhere. No sync may take that one along.
	Parted bool

	// livesOn holds the merged branches that the server still has, and that are trunks or have gone on since.
	livesOn map[string]bool
	opts    Options
}

// Read finds what stands between a branch and its trunk.
func Read(ctx context.Context, repo *git.Repo, branch string, opts Options) (v View, err error) {
	v = View{opts: opts, livesOn: map[string]bool{}}
	refs, err := repo.Refs(ctx)
	if err != nil {
		return v, err
	}
	to := route.Request{Repo: opts.Repo, APIURL: opts.APIURL, Forge: opts.Forge, Probe: true}
	if v.View, err = connection.Read(ctx, repo, refs, to, stack.Query{Branch: branch}); err != nil {
		return v, err
	}
	if b := v.Snapshot.Subject; b == nil || b.Name == b.Trunk.Name {
		return v, v.nothingToLand(branch)
	}
	v.View, err = v.Ask(ctx, connection.Survey{
		Options:  connection.Options{Token: opts.Token, OnWait: opts.Notify},
		Branches: func(s *stack.Snapshot) []*stack.Branch { return slices.Concat(below(s), above(s)) },
		Counts:   opts.counts,
	})
	if err != nil {
		return v, err
	}
	if v.Landed, err = v.landed(ctx); err != nil {
		return v, err
	}
	if v.Open, err = v.chain(ctx); err == nil && len(v.Open) == 0 {
		v.Above, v.Parted = v.inStepAbove()
	}
	return v, err
}

func (v View) nothingToLand(branch string) error {
	return failure.Usage.Errorf("you are on %s, which has nothing to land", branch).
		Next("to see your branches", v.opts.Call.Beside("status").With())
}

// below lists the subject and the branches that it stands on, or stood on.
func below(s *stack.Snapshot) []*stack.Branch {
	branches := append(s.Subject.Lower(), s.Subject)
	return append(branches, s.FormerParents(branches[0], stack.TieByRecord)...)
}

// above lists the branches that stand on the subject, or stood on it, parents first.
func above(s *stack.Snapshot) []*stack.Branch {
	branches := s.Subject.AndAbove()[1:]
	for _, b := range s.FormerChildren(s.Subject, stack.TieByRecord) {
		branches = append(branches, b.AndAbove()...)
	}
	return branches
}

// Ref is how the forge refers to a step's pull request, such as "#12".
func (v View) Ref(s Step) string { return v.Server.Ref(s.Pull) }

// isFromFork reports whether a pull request's branch is in a fork, and so is the base of no other.
func (v View) isFromFork(p *forge.Pull) bool { return !p.Head.Repo.Equal(v.Server.Repo.Name) }

// IsTrunk reports whether the subject is a trunk, which lives on after its pull request has landed.
func (v View) IsTrunk() bool { return v.Snapshot.Subject.Owner == stack.OwnerTrunk }

// Branches names the local branches that a round may move or merge.
func (v View) Branches() (names []string) {
	for _, s := range slices.Concat(v.Landed, v.Open) {
		if s.Branch != nil && !s.Branch.RemoteOnly {
			names = append(names, s.Name)
		}
	}
	return names
}
