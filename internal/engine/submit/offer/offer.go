// Package offer decides what each branch offers: the base of its pull request, and the commits
// that its text describes. The snapshot says what a branch stands on, and which commits are its
// own. This package adds only what is particular to pull requests:
//
//   - A base must be on the server, and must not have landed.
//   - An open pull request keeps its base, unless the branch has been moved here since.
//   - Lower branches that have no pull request to go into are part of the one above them.
//
// [Choose] takes each branch through four steps, which share only the [Facts]: its base (base.go), whether it is
// skipped (skip.go), its commits (commits.go) and what to say of it (notices.go). Only the third runs git.
package offer

import (
	"context"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Offer is what one branch proposes.
type Offer struct {
	Branch string
	Tip    object.ID
	// Local is false for a branch that is only on the remote, which needs no push.
	Local bool
	// Place is the branch in the snapshot.
	Place *stack.Branch
	Pulls

	// Base is the branch on the server that the pull request goes into. IntoParent is set if
	// that is no trunk, and Parent is then its name here.
	Base       string
	IntoParent bool
	Parent     string
	// Range holds the commits to describe. It is nil if the branch is skipped.
	Range *git.Range
	// ParentCommit is the last commit of a parent that the branch has, for the body to name.
	ParentCommit object.ID
	// TidyBase is where a tidy starts, and SyncBase what a sync moves the branch onto.
	TidyBase, SyncBase string
	// TipBeforeTidy is set if one of those has moved the branch during this run.
	TipBeforeTidy object.ID

	// Skip says why the branch is neither pushed nor sent, if it is not.
	Skip string
	// Beyond means that it is skipped because the run ends below it.
	Beyond bool
	// LandedBy is the pull request that has merged all of it, if one has and none is open.
	LandedBy *forge.Pull
	// Notices are for the caller to give, once the offer is final.
	Notices []advice.Notice

	snapshot *stack.Snapshot
	usual    string
	// standsOn is the parent to record if the snapshot's is overruled, and withLower means
	// that the user wants the commits of the branches in between described too.
	standsOn  string
	withLower bool
	// keepsRecord is for a pull request that someone has moved off the branch's trunk.
	// Only the record tells that trunk's commits from its own.
	keepsRecord bool
}

// Pulls is what the server knows of a branch.
type Pulls = connection.BranchPulls

// Record returns what is to be on record for the branch, now that it has this pull request.
func (o Offer) Record(pull *forge.Pull) stack.Record {
	b := *o.Place
	if o.keepsRecord {
		return b.Stored
	}
	if b.Record.PullRequest, b.Record.PullBase = pull.Number, pull.Base; pull.Base == o.usual {
		b.Record.PullBase = ""
	}
	if base := b.Record.PullBase; base != b.Stored.PullBase {
		if b.Record.OwnBase = ""; base == b.Trunk.Name && o.standsOn == "" && !o.withLower {
			b.Record.OwnBase = base
		}
	}
	if b.Owner == stack.OwnerShared && b.HasOthersPull() {
		b.Record.Whose = stack.SaidOthers
	}
	switch record := b.Record; {
	case o.withLower:
		record.Parent, record.Fork, record.OnTrunk = o.standsOn, "", true
		return record
	case o.standsOn != "":
		return o.snapshot.RecordOn(&b, o.standsOn, "")
	case b.Parent == nil && b.Fork != "": // whether a sync may drop a former parent's commits is not for us to say
		record.Parent, record.Fork, record.OnTrunk = b.Stored.Parent, b.Stored.Fork, b.Stored.OnTrunk
		return record
	}
	return o.snapshot.RecordOn(&b, b.ParentName(), b.Fork)
}

// WaitsFor says why a branch in a fork gets no pull request into its parent.
func WaitsFor(parent, noun string) string {
	return fmt.Sprintf("waits until %s is merged, since a branch of a fork cannot be the base of a %s", parent, noun)
}

// KnownToHave reports whether tip has a commit. It is false also if either is empty, or is not in this clone.
func KnownToHave(ctx context.Context, repo *git.Repo, tip, commit object.ID) bool {
	if tip == "" || commit == "" {
		return false
	}
	has, _ := repo.Contains(ctx, []object.ID{tip}, commit)
	return has
}

// CommitOf returns a pull request's head commit, or "" if this clone does not have it.
func CommitOf(ctx context.Context, repo *git.Repo, p *forge.Pull) (object.ID, error) {
	if id := p.Commit(); id != "" {
		return repo.ResolveCommit(ctx, string(id))
	}
	return "", nil
}

// WasPushed reports whether this clone has pushed the branch under the name that it is to have on the server.
func (o Offer) WasPushed() bool {
	return o.Head == o.Place.Remote.Name && o.snapshot.WasPushed(o.Place)
}

// Reflog returns the branch's, newest first.
func (o Offer) Reflog() []git.ReflogEntry { return o.snapshot.Reflog(git.BranchPrefix + o.Branch) }
