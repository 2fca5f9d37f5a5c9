package workflow

import (
	"context"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/engine/submit"
	"github.com/git-zerg/git-zerg/internal/engine/submit/offer"
)

// Rewrite is a tidy or a sync of the current branch, on the way to its pull request.
// Its locks join the one that is held.
type Rewrite struct {
	// Sync moves the branch onto the tip of its pull request's base. Otherwise its own commits are tidied.
	Sync bool
	// Options lack a base, which is the pull request's.
	Options history.Options
	// ByCaller, if set, is a Go caller's own step in the engine's place.
	ByCaller func(ctx context.Context, base string) error
}

func (r Rewrite) of(ctx context.Context, v submit.View, o offer.Offer) (*history.Result, error) {
	r.Options.BaseRemote = v.OtherBaseRemote()
	if r.Sync {
		return r.Run(ctx, o.SyncBase)
	}
	return r.Run(ctx, o.TidyBase)
}

// Run rewrites the branch above a base, or above its parent if base is empty.
// The result is nil after an error, and for a caller's own step.
func (r Rewrite) Run(ctx context.Context, base string) (result *history.Result, err error) {
	if r.ByCaller != nil {
		return nil, r.ByCaller(ctx, base)
	}
	if r.Options.Base = base; r.Sync {
		// The base has been fetched, and a later push to the branch has a run of its own.
		result, err = history.Sync(ctx, r.Options, history.SyncOptions{NoFetch: true, Only: true})
	} else {
		result, err = history.Tidy(ctx, r.Options)
	}
	if r.Options.Progress != nil {
		r.Options.Progress("", 0, 0)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}
