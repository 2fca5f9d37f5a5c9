// Package review shows what a forge knows of a stack: how far each pull request is from landing,
// its open threads and its failed checks. It also answers threads. It moves no ref, and takes no lock.
//
// What comes from the server is other people's text. Here it is bounded in size and kept with its
// author's name; the command line makes it inert.
package review

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/engine/listing"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Options say where the repository and its server are. Any may be empty.
type Options struct {
	Dir                 string
	Repo, APIURL, Forge string
	// Notify is told of what does not stop the work.
	Notify func(advice.Notice)
}

func (o Options) notify(n advice.Notice) {
	if o.Notify != nil {
		o.Notify(n)
	}
}

// view is the snapshot and, once it is asked, the server's word.
type view struct {
	connection.View
	txn *txn.Txn // which only reads
}

// read takes the snapshot. online allows asking a host which forge it is.
func read(ctx context.Context, t *txn.Txn, opts Options, all, online bool) (view, error) {
	to := route.Request{Repo: opts.Repo, APIURL: opts.APIURL, Forge: opts.Forge, Probe: online}
	v, err := connection.Read(ctx, t.Repo, t.Refs, to, stack.Query{Branch: t.Repo.Branch, All: all})
	return view{v, t}, err
}

// ask returns the view with what the server says of the current stack, or of all.
func (v view) ask(ctx context.Context, opts Options, all bool) (_ view, err error) {
	v.View, err = v.Ask(ctx, connection.Survey{
		Options:  connection.Options{OnWait: opts.Notify},
		Branches: func(s *stack.Snapshot) []*stack.Branch { return listing.Choose(s, v.Repo.Branch, all) },
		All:      true, Shows: true,
	})
	return v, err
}

// statusOf returns how a branch's open pull request stands, or nil if it has none.
func (v view) statusOf(ctx context.Context, branch string) (*forge.Status, error) {
	b, open := v.Branch(branch), v.Pulls[branch].Open
	if b == nil || open == nil {
		return nil, nil
	}
	status, err := v.Server.StatusOnce(ctx, b, open)
	if err != nil || status.Pull.State != forge.Open { // it ended between two requests
		return nil, err
	}
	return status, v.CheckBase(ctx, b, status)
}
