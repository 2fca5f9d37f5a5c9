package doctor

import (
	"cmp"
	"context"
	"errors"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/route"
)

func (f *findings) checkRemote(ctx context.Context) Check {
	r, err := route.Find(ctx, f.repo, route.Request{Branch: f.repo.Branch})
	if err != nil {
		return fromError(Failed, err)
	}
	f.dialect = r.Dialect
	server, err := r.Server()
	if err != nil && r.Repo.Name.IsZero() {
		return fromError(Absent, err)
	}
	if err == nil {
		f.server = &server
	}
	if err := cmp.Or(err, r.CheckPush()); err != nil {
		return fromError(Warning, err)
	}
	return found(OK, "pushes go to %s, %ss to %s at %s (%s)",
		git.HideCredentials(r.Push.Name), r.Dialect.Noun, r.Repo.Name, &server.API, r.Dialect.Name)
}

func (f *findings) checkToken(ctx context.Context) Check {
	if f.server == nil {
		return found(Skipped, "needs a remote on a known forge")
	}
	token, err := f.server.Provider.FindToken(ctx, *f.server)
	switch {
	case errors.Is(err, forge.ErrNoToken):
		return fromError(Absent, err)
	case err != nil:
		return fromError(Failed, err)
	}
	return found(OK, "from %s, for %s (not tried)", token.Source, f.server.Host())
}
