// Package gitlab is the [forge.Provider] for GitLab, on GitLab's client-go.
package gitlab

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	gl "gitlab.com/gitlab-org/api/client-go/v3"
	"golang.org/x/oauth2"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/sanitize"
)

// Provider is GitLab.
type Provider struct{}

// Dialect implements [forge.Provider].
func (Provider) Dialect() forge.Dialect {
	return forge.Dialect{
		Name: "GitLab", Noun: "merge request", PullMark: "!",
		MaxTitle: 255 - len("Draft: "), MaxBody: 1 << 20,
		DraftPrefixes:       []string{"Draft:", "[Draft]", "(Draft)"},
		Escaping:            sanitize.GitLab,
		ClosingVerbs:        forge.UsualClosingVerbs(),
		SharedTemplateFirst: true,
		ClosesLists:         true,
		TemplateFolder:      ".gitlab/merge_request_templates/",
		TemplateVariables:   true,
		CodeOwnersPaths:     []string{"CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"},
		CodeOwnersSyntax:    forge.OwnerSections,
		NestedOwners:        true,
		PushFromCI: `in a CI job, pass --no-push, or turn on "Allow Git push requests to the repository" ` +
			`in Settings > CI/CD > Job token permissions`,
		FilePage: "/-/blob/",
	}
}

// Open implements [forge.Provider].
func (p Provider) Open(server forge.Server, token forge.Token, client *http.Client) (forge.Forge, error) {
	var source gl.AuthSource = gl.AccessTokenAuthSource{Token: token.Secret()}
	if token.OAuth {
		source = gl.OAuthTokenSource{TokenSource: oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token.Secret()})}
	}
	api, err := gl.NewAuthSourceClient(source,
		gl.WithBaseURL(server.API.String()), gl.WithHTTPClient(client), gl.WithoutRetries())
	return &adapter{
		web: server.Web, api: api, dialect: p.Dialect(),
		projects: map[forge.Name]*gl.Project{}, seen: map[pullKey]*gl.BasicMergeRequest{},
	}, err
}

// adapter is the [forge.Forge] of one server. It names projects by number,
// since a write to a former path is not redirected.
type adapter struct {
	web      url.URL
	api      *gl.Client
	dialect  forge.Dialect
	projects map[forge.Name]*gl.Project
	seen     map[pullKey]*gl.BasicMergeRequest // the last reply about each merge request
}

type pullKey struct {
	repo   forge.Name
	number int
}

func (a *adapter) lastSeen(p *forge.Pull) *gl.BasicMergeRequest {
	return a.seen[pullKey{p.Repo, p.Number}]
}

func page(number int) gl.ListOptions { return gl.ListOptions{Page: int64(number), PerPage: 100} }

// nextPage also reads the Link header, as gitlab.com may leave out the others.
func nextPage(resp *gl.Response, number int) int {
	switch {
	case resp == nil:
		return 0
	case resp.NextLink != "":
		return number + 1
	}
	return int(resp.NextPage)
}

func (a *adapter) project(ctx context.Context, name forge.Name) (*gl.Project, error) {
	if known := a.projects[name]; known != nil {
		return known, nil
	}
	p, _, err := a.api.Projects.GetProject(name.String(), nil, gl.WithContext(ctx))
	if err != nil {
		return nil, a.ifUnderSubPath(name, err)
	}
	p = cmp.Or(p, &gl.Project{})
	a.projects[name], a.projects[forge.NameOrZero(p.PathWithNamespace)] = p, p
	return p, nil
}

// ifUnderSubPath is for a project whose first group may really be the path that GitLab is
// installed under. The reply is then that of whatever serves the top of the host.
func (a *adapter) ifUnderSubPath(name forge.Name, err error) error {
	first, _, nested := strings.Cut(name.Owner(), "/")
	e, refused := errors.AsType[*forge.RequestError](err)
	if refused && nested && a.web.Path == "" && e.MayBeMisaddressed() &&
		!strings.Contains(e.Message, "Project Not Found") {
		e.Fixes = []string{"if GitLab is under /" + first + ", set GITLAB_HOST=" + a.web.String() + "/" + first}
	}
	return err
}

func (a *adapter) Repo(ctx context.Context, name forge.Name) (forge.Repo, error) {
	p, err := a.project(ctx, name)
	if err != nil {
		return forge.Repo{}, err
	}
	repo := forge.Repo{Name: forge.NameOrZero(p.PathWithNamespace), DefaultBranch: p.DefaultBranch}
	if p.ForkedFromProject != nil {
		repo.Parent = forge.NameOrZero(p.ForkedFromProject.PathWithNamespace)
	}
	repo.CanTriage = isDeveloper(p)
	return repo, nil
}

func (a *adapter) Login(ctx context.Context) (string, error) {
	user, _, err := a.api.Users.CurrentUser(gl.WithContext(ctx))
	return cmp.Or(user, &gl.User{}).Username, err
}

// SharedTemplate returns the template in the project's settings.
func (a *adapter) SharedTemplate(ctx context.Context, repo forge.Repo) (string, error) {
	p, err := a.project(ctx, repo.Name)
	return cmp.Or(p, &gl.Project{}).MergeRequestsTemplate, err
}
