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
	e.dialect = r.Dialect
	server, err := r.Server()
	if err != nil && r.Repo.Name.IsZero() {
		return fromError(Absent, err)
	}
	if err == nil {
		e.server = &server
	}
	if err := cmp.Or(err, r.CheckPush()); err != nil {
		return fromError(Warning, err)
	}
	return found(OK, "pushes go to %s, %ss to %s at %s (%s)", git.HideCredentials(r.Push.Name), r.Dialect.Noun, r.Repo.Name, &server.API, r.Dialect.Name)
}

func (e *exam) checkToken(ctx context.Context) Check {
	if e.server == nil {
		return found(Skipped, "needs a remote on a known forge")
	}
	token, err := e.server.Provider.FindToken(ctx, *e.server)
	switch {
	case errors.Is(err, forge.ErrNoToken):
		return fromError(Absent, err)
	case err != nil:
		return fromError(Failed, err)
	}
	return found(OK, "from %s, for %s (not tried)", token.Source, e.server.Host())
}
