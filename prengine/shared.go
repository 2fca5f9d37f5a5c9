package prengine

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

// A server may keep a default template that no clone contains, as in the owner's
// .github repository. It is fetched for each new pull request, and the copy serves
// updates and runs that cannot ask the server.

// templateSource is where a run can fetch the shared template.
type templateSource struct {
	srv *server // nil if the server cannot be asked
	// fresh means that a pull request is to be created, so a copy will not do.
	fresh   bool
	fetched bool
}

// sharedTemplate returns the server's default template, or "".
func (s *session) sharedTemplate(ctx context.Context) string {
	repo := s.route.Repo
	path := filepath.Join(s.repo.CommonDir, "zerg", "shared-templates", url.QueryEscape(strings.ToLower(repo.Host+"/"+repo.Name.Owner()))+".md")
	text, err := textfile.Read(path, textfile.MaxSize)
	source := &s.templates
	if source.srv == nil || source.fetched || err == nil && !source.fresh {
		return text
	}
	source.fetched = true
	fetched, err := source.srv.SharedTemplate(ctx, source.srv.repo)
	if err == nil {
		fetched, err = textfile.Decode([]byte(fetched))
	}
	if err != nil {
		s.warnAbout(ctx, err)
		return text
	}
	if git.MakeSharedDir(filepath.Dir(path)) == nil {
		_ = textfile.Write(path, fetched, 0o666) // without a copy, the next run asks again
	}
	return fetched
}
