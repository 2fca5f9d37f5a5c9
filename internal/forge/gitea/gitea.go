// Package gitea is the [forge.Provider] for Gitea and Forgejo, on Gitea's SDK.
package gitea

import (
	"context"
	"net/http"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// Provider is Gitea, and Forgejo, which has its API.
type Provider struct{}

// Dialect implements [forge.Provider].
func (Provider) Dialect() forge.Dialect {
	return forge.Dialect{
		Name: "Gitea", Noun: "pull request", PullMark: "#",
		MaxTitle: 255 - len("WIP: "), MaxBody: 1 << 20, WideTitles: true,
		DraftPrefixes:    []string{"WIP:", "[WIP]"},
		ClosingVerbs:     forge.UsualClosingVerbs(),
		TemplatePlaces:   []string{"", ".forgejo/", ".gitea/", ".github/"},
		CodeOwnersPaths:  []string{"CODEOWNERS", "docs/CODEOWNERS", ".gitea/CODEOWNERS", ".forgejo/CODEOWNERS"},
		CodeOwnersSyntax: forge.OwnerRegexps,
		PushFromCI:       "in a workflow, check out with a token that has the scope write:repository; on a pull request from a fork the job's own is read-only",
		FilePage:         "/src/branch/",
	}
}

// Open implements [forge.Provider].
func (p Provider) Open(server forge.Server, token forge.Token, client *http.Client) (forge.Forge, error) {
	// With an empty version, the SDK does not ask the server for it.
	api, err := sdk.NewClient(strings.TrimSuffix(server.API.String(), apiPath), sdk.SetHTTPClient(client), sdk.SetToken(token.Secret()), sdk.SetGiteaVersion(""))
	return &adapter{client: api, dialect: p.Dialect(), repos: map[forge.Name]*sdk.Repository{}}, err
}

// adapter is the [forge.Forge] of one server.
type adapter struct {
	client  *sdk.Client
	dialect forge.Dialect
	repos   map[forge.Name]*sdk.Repository // those seen so far
}

// api returns the SDK's client, which takes its context ahead of a call.
func (a *adapter) api(ctx context.Context) *sdk.Client {
	a.client.SetContext(ctx)
	return a.client
}

// page asks for as many items as a server gives by default.
func page(number int) sdk.ListOptions { return sdk.ListOptions{Page: number, PageSize: 50} }

func nextPage(resp *sdk.Response) int {
	if resp == nil {
		return 0
	}
	return resp.NextPage
}

func nameOf(repo *sdk.Repository) forge.Name {
	if repo == nil {
		return forge.Name{}
	}
	return forge.NameOrZero(repo.FullName)
}

func (a *adapter) Repo(ctx context.Context, name forge.Name) (forge.Repo, error) {
	r, _, err := a.api(ctx).GetRepo(name.Owner(), name.Repo())
	if err != nil {
		return forge.Repo{}, err
	}
	a.repos[nameOf(r)] = r
	return forge.Repo{
		Name: nameOf(r), DefaultBranch: r.DefaultBranch, Parent: nameOf(r.Parent),
		CanTriage: r.Permissions != nil && r.Permissions.Push,
	}, nil
}

func (a *adapter) Login(ctx context.Context) (string, error) {
	user, _, err := a.api(ctx).GetMyUserInfo()
	return login(user), err
}

// SharedTemplate returns nothing: Gitea keeps templates only in the repository.
func (*adapter) SharedTemplate(context.Context, forge.Repo) (string, error) { return "", nil }

func login(user *sdk.User) string {
	if user == nil {
		return ""
	}
	return user.UserName
}

func logins(users []*sdk.User) (names []string) {
	for _, user := range users {
		if user != nil {
			names = append(names, user.UserName)
		}
	}
	return names
}
