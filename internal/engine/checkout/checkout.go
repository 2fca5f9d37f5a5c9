// Package checkout brings a pull request into this clone, with its whole stack. It takes these steps:
//
//	find the pull requests → fetch → name their branches → plan the local branches and their records
package checkout

import (
	"context"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

const (
	codeNotOpen    advice.Code = "pullNotOpen"
	codeCannotPush advice.Code = "cannotPushToFork"
	codeDiffers    advice.Code = "localBranchDiffers"
)

// Options say which pull request is wanted.
type Options struct {
	// Target is a number, the address of a pull request, or [OWNER:]BRANCH.
	Target string
	// Repo, APIURL and Forge are as for a pull request.
	Repo, APIURL, Forge string
}

// Result is that of the operation, and the pull request of each of its branches.
type Result struct {
	*report.Result
	Pulls []Pull `json:"pullRequests"`
}

// Pull is a pull request that now has a local branch. Title and Author are other people's text.
type Pull struct {
	Number int    `json:"number"`
	Ref    string `json:"ref"`
	Branch string `json:"branch"`
	URL    string `json:"url"`
	Title  string `json:"title"`
	Author string `json:"author"`
}

// Run makes or fast-forwards a branch for each pull request of the stack, and switches to the target's.
// That is one operation, which an undo takes back.
func Run(ctx context.Context, caller txn.Caller, opts Options) (Result, error) {
	var pulls []Pull
	engine := func(ctx context.Context, t *txn.Txn, _ request.Request) (txn.Plan, error) {
		found, err := find(ctx, t, opts)
		if err != nil {
			return txn.Plan{}, err
		}
		branches, err := findRemotes(t, found)
		if err == nil {
			err = fetch(ctx, t, found, branches)
		}
		if err == nil {
			err = nameBranches(ctx, t, found, branches)
		}
		if err != nil {
			return txn.Plan{}, err
		}
		pulls = describe(found.conn, branches)
		return plan(ctx, t, found, branches)
	}
	result, err := txn.Run(ctx, caller, request.Checkout{}, request.Options{}, engine)
	return Result{result, pulls}, err
}

// stackOnServer is a pull request, and those below and above it.
type stackOnServer struct {
	conn *connection.Connection
	// remote is that of the repository which has them.
	remote string
	target *forge.Checkout
	// pulls come parents first.
	pulls []*forge.Pull
}

// isTrunk reports whether a branch of the repository is one that stacks stand on.
func (s stackOnServer) isTrunk(t *txn.Txn, branch string) bool {
	return branch == s.conn.Repo.DefaultBranch || stack.IsTrunk(t.Repo.Config, t.Refs, branch)
}

func find(ctx context.Context, t *txn.Txn, opts Options) (s stackOnServer, err error) {
	where := route.Request{Repo: opts.Repo, APIURL: opts.APIURL, Forge: opts.Forge, Probe: true}
	to, err := route.Find(ctx, t.Repo, where)
	if err != nil {
		return s, err
	}
	target, err := parseTarget(opts.Target, to.Repo.Host, to.Repo.Name)
	if err != nil {
		return s, err
	}
	onWait := func(n advice.Notice) { t.User.Notify(n) }
	if s.conn, err = connection.Open(ctx, t.Repo, to, connection.Options{OnWait: onWait}); err != nil {
		return s, err
	}
	if s.remote = to.BaseRemote; s.remote == "" {
		return s, failure.Usage.Errorf("no remote is %s, so there is nowhere to fetch from", s.conn.Repo.Name).
			Next("to add one", advice.Git("remote", "add", "upstream").Needing("URL"))
	}
	ctx = forge.NewReading(ctx)
	if s.target, err = target.lookUp(ctx, s.conn); err != nil {
		return s, err
	}
	s.pulls, err = wholeStack(ctx, s.conn, s.target.Pull, func(name string) bool { return s.isTrunk(t, name) })
	return s, err
}

// fetch brings the commits of the branches and of their base, and notes each branch's tip.
func fetch(ctx context.Context, t *txn.Txn, s stackOnServer, branches []branch) (err error) {
	wanted := map[string]string{} // by the name here
	wanted[git.RemotePrefix+s.remote+"/"+s.pulls[0].Base] = git.BranchPrefix + s.pulls[0].Base
	for _, b := range branches {
		if b.remote == s.remote {
			wanted[b.tracking()] = git.BranchPrefix + b.pull.Head.Branch
		} else if b.pull.State == forge.Open {
			wanted[b.tracking()] = s.target.Ref // which needs no access to the fork
		}
	}
	t.User.LendTerminal() // git may ask for a password
	var ended git.Refs
	if err = t.Repo.FetchRefs(ctx, s.remote, wanted); err == nil && s.target.State != forge.Open {
		ended, err = t.Repo.FetchPullHeads(ctx, s.remote, []int{s.target.Number})
	}
	if err != nil {
		return fmt.Errorf("cannot fetch from %s: %w", s.remote, err)
	}
	if t.Refs, err = t.Repo.Refs(ctx); err != nil {
		return err
	}
	for i := range branches {
		b := &branches[i]
		if b.tip = t.Refs[b.tracking()].ID; b.pull.State != forge.Open {
			head := ended[git.PullHead(b.pull.Number)].ID
			b.tip, b.detached = head, head != b.tip
		}
		if b.tip == "" {
			return failure.Failed.Errorf("%s no longer has the commits of %s", s.remote, s.conn.Ref(b.pull))
		}
	}
	return nil
}

func describe(conn *connection.Connection, branches []branch) (pulls []Pull) {
	for _, b := range branches {
		p := b.pull
		pulls = append(pulls, Pull{p.Number, conn.Ref(p), b.name, p.URL, p.Title, p.Author})
	}
	return pulls
}

func summary(s stackOnServer) string {
	if len(s.pulls) == 1 {
		return "checked out " + s.conn.Ref(s.target.Pull)
	}
	return "checked out " + s.conn.Ref(s.target.Pull) + ", in a stack of " + phrase.Count(len(s.pulls), "branch")
}
