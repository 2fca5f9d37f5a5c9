package describe

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/engine/submit/feedback"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

const codeSharedTemplate advice.Code = "sharedTemplateUnread"

// SharedTemplate is a default template that the server keeps and no clone contains, as in
// the owner's .github repository. It is fetched for each new pull request, and the copy
// serves updates and runs that cannot ask the server.
type SharedTemplate struct {
	Repo  *git.Repo
	Route *route.Route
	Log   *feedback.Log
	// Server is nil if it cannot be asked.
	Server *connection.Connection
	// Fresh means that a pull request is to be created, so a copy will not do.
	Fresh bool

	fetched bool
}

// text returns the template, or "".
func (t *SharedTemplate) text(ctx context.Context) string {
	owner := strings.ToLower(t.Route.Repo.Host + "/" + t.Route.Repo.Name.Owner())
	path := filepath.Join(t.Repo.CommonDir, "zerg", "shared-templates", url.QueryEscape(owner)+".md")
	text, err := textfile.Read(path, textfile.MaxSize)
	if t.Server == nil || t.fetched || err == nil && !t.Fresh {
		return text
	}
	t.fetched = true
	fetched, err := t.Server.SharedTemplate(ctx, t.Server.Repo)
	if err == nil {
		fetched, err = textfile.Decode([]byte(fetched))
	}
	if err != nil {
		t.Log.WarnOf(ctx, codeSharedTemplate, err)
		return text
	}
	if git.MakeSharedDir(filepath.Dir(path)) == nil {
		_ = textfile.Write(path, fetched, 0o666) // without a copy, the next run asks again
	}
	return fetched
}
