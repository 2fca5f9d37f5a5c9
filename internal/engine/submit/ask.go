package submit

import (
	"cmp"
	"context"

	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// Ask finds the pull requests of the branches that matter to the run, and amends the snapshot by them.
func (j Job) Ask(ctx context.Context, v View) (_ View, err error) {
	if v.Server == nil {
		j.log.Progress("Looking for an open " + v.Route.Dialect.Noun)
	}
	v.View, err = v.Ask(ctx, connection.Survey{
		Options:  connection.Options{Token: j.opts.Token, OnWait: j.log.Note},
		Branches: j.opts.relevant, WithLanded: j.opts.Stack,
		All: j.opts.Stack, BaseNamed: j.opts.Base != "" && !j.opts.Stack, Updates: true,
	})
	return v, err
}

// UnexpectedBase names the base that the server gives the run's lowest branch, if this clone
// had assumed another. A shallow clone has yet to fetch it.
func (j Job) UnexpectedBase(local, asked View) string {
	b := local.Snapshot.Subject
	if j.opts.Stack {
		b = b.Bottom()
	}
	configured := stack.ConfiguredBase(local.Repo.Config, b.Name)
	base := cmp.Or(configured, asked.Server.Repo.DefaultBranch)
	if open := asked.Pulls[b.Name].Open; open != nil {
		base = open.Base
	}
	if j.opts.Base != "" || base == cmp.Or(configured, local.usual) {
		return ""
	}
	return base
}
