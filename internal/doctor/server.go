package doctor

import (
	"cmp"
	"context"
	"errors"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/route"
)

func (e *exam) checkRemote(ctx context.Context) Check {
	r, err := route.Find(ctx, e.repo, route.Request{Branch: e.repo.Branch})
	if err != nil {
		return fromError(Failed, err)
	}
	api, err := r.API()
	if err != nil && r.Repo.Name.IsZero() {
		return fromError(Absent, err)
	}
	if err == nil {
		e.api = &api
	}
	if err := cmp.Or(err, r.CheckPush()); err != nil {
		return fromError(Warning, err)
	}
	return found(OK, "pushes go to %s, pull requests to %s at %s", git.HideCredentials(r.Push.Name), r.Repo.Name, api)
}

func (e *exam) checkToken(ctx context.Context) Check {
	if e.api == nil {
		return found(Skipped, "needs a remote on GitHub")
	}
	token, err := forge.FindToken(ctx, *e.api)
	switch {
	case errors.Is(err, forge.ErrNoToken):
		return fromError(Absent, err)
	case err != nil:
		return fromError(Failed, err)
	}
	return found(OK, "from %s, for %s (not tried)", token.Source, e.api.Host)
}
