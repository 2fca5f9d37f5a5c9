package history

import (
	"context"
	"io"
	"time"

	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
)

// Engine is what runs the rebase script. Both give the same commits.
type Engine = request.Engine

// The engines. Without one, zerg.engine decides, and then EngineMemory.
const (
	EngineMemory = request.EngineMemory // in memory, with no checkout
	EngineGit    = request.EngineGit    // `git rebase -i` in a temporary work tree
)

// Switch turns on or off something that git config otherwise decides.
type Switch int

// The positions of a Switch.
const (
	FromConfig = Switch(request.FromConfig)
	On         = Switch(request.On)
	Off        = Switch(request.Off)
)

// Options are common to all operations. The zero value works on the current directory.
type Options struct {
	// Dir is a directory in the work tree.
	Dir string
	// Base is the branch or commit at which the range starts. If empty, it is detected.
	Base string
	// BaseRemote names the remote that has the trunk, as for a pull request within a fork. If empty, it is detected.
	BaseRemote string
	// Feature names the feature to lock. If empty, it is detected.
	Feature string
	// Wait is how long to wait for a locked feature.
	Wait time.Duration

	// DryRun works out the result in memory. It takes no lock, and runs no hook,
	// signer or Exec command.
	DryRun bool
	// Interactive opens the plan in the sequence editor first.
	Interactive bool
	Engine      Engine
	// Exec are shell commands that must succeed on each commit. They need EngineGit.
	Exec []string
	// SaveScript names a file to write the rebase script to.
	SaveScript string

	// FollowUps lets a tidy judge commits by what they do, and not only by their
	// marks, noise words and reverts (zerg.followUps, by default on).
	FollowUps Switch

	// Linear first dissolves the range's merges, and keeps their resolutions (zerg.linear).
	Linear Switch
	// Resolve puts a conflict in the work tree at once, as [Resolve] would.
	Resolve bool

	// ToBranch names a new branch for the result, and leaves the current one alone.
	ToBranch string
	// UpdateRefs moves the other branches that point into the range or stand on it
	// (rebase.updateRefs). If On, the range reaches past the recorded parent, down to the trunk.
	UpdateRefs Switch
	// Sign signs new commits (commit.gpgSign), with SigningKey if that is set.
	Sign       Switch
	SigningKey string
	// WorkTrees also moves the branches that other work trees have checked out, and
	// their files (zerg.workTrees). By default those branches stay, and are named.
	WorkTrees Switch
	// NoVerify skips the pre-commit, pre-merge-commit, pre-rebase and commit-msg hooks.
	NoVerify bool
	// WillPush leaves out the warning about commits that are already pushed, for
	// a caller that is about to push the new ones.
	WillPush bool

	// Output, if set, receives what hooks and Exec commands print, unescaped.
	Output io.Writer
	// Warn, if set, is given each of the result's warnings as it arises.
	Warn func(string)
	// Notify, if set, is given the same as data.
	Notify func(Notice)
	// Edit, if set, lets the user change a message or a plan in a file, in place of git's editors.
	Edit func(ctx context.Context, path string) error
	// Progress, if set, is told what is being done. total is 0 if there is no count,
	// and doing is empty while an editor, a hook or a signer may need the terminal.
	Progress func(doing string, done, total int)
}

// forRequest returns the options that decide what is made.
func (o Options) forRequest() request.Options {
	return request.Options{
		Base: o.Base, BaseRemote: o.BaseRemote, ToBranch: o.ToBranch, Engine: o.Engine, Exec: o.Exec,
		Linear: request.Switch(o.Linear), FollowUps: request.Switch(o.FollowUps),
		UpdateRefs: request.Switch(o.UpdateRefs), Sign: request.Switch(o.Sign),
		SigningKey: o.SigningKey, NoVerify: o.NoVerify, WorkTrees: request.Switch(o.WorkTrees),
		Interactive: o.Interactive, SaveScript: o.SaveScript, WillPush: o.WillPush,
	}
}

// caller returns the options that say where to run, and whom to tell.
func (o Options) caller() txn.Caller {
	return txn.Caller{
		Dir: o.Dir, Feature: o.Feature, Wait: o.Wait, DryRun: o.DryRun, Resolve: o.Resolve,
		Output: o.Output, Notify: o.notify, Progress: o.Progress, Editor: o.edit,
	}
}

func (o Options) notify(n Notice) {
	if o.Warn != nil {
		o.Warn(n.String())
	}
	if o.Notify != nil {
		o.Notify(n)
	}
}

func (o Options) edit(ctx context.Context, repo *git.Repo, kind txn.TextKind, path string) error {
	switch {
	case o.Edit != nil:
		return o.Edit(ctx, path)
	case kind == txn.TodoText:
		return repo.EditSequence(ctx, path)
	}
	return repo.Edit(ctx, path)
}
