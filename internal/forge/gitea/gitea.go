// Package gitea is the [forge.Provider] for Gitea and Forgejo, on Gitea's SDK.
package gitea

import (
	"context"
	"net/http"
	"strings"
	"time"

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
		DraftPrefixes:       []string{"WIP:", "[WIP]"},
		ClosingVerbs:        forge.UsualClosingVerbs(),
		TemplatePlaces:      []string{"", ".forgejo/", ".gitea/", ".github/"},
		TemplateFrontMatter: true, CostlyStatus: true, MovesChildrenToDefault: true,
		CodeOwnersPaths:  []string{"CODEOWNERS", "docs/CODEOWNERS", ".gitea/CODEOWNERS", ".forgejo/CODEOWNERS"},
		CodeOwnersSyntax: forge.OwnerRegexps,
		WorkflowFolders:  []string{".forgejo/workflows/", ".gitea/workflows/", ".github/workflows/"},
		PushFromCI: "in a workflow, check out with a token that has the scope write:repository; " +
			"on a pull request from a fork the job's own is read-only",
		FilePage: "/src/branch/",
	}
}

// Open implements [forge.Provider].
func (p Provider) Open(server forge.Server, token forge.Token, client *http.Client) (forge.Forge, error) {
	site := strings.TrimSuffix(server.API.String(), apiPath)
	api := func(ctx context.Context) *sdk.Client {
		// With an empty version, the SDK does not ask the server for it. None of these options can fail.
		api, _ := sdk.NewClient(site, sdk.SetHTTPClient(client), sdk.SetToken(token.Secret()), sdk.SetGiteaVersion(""),
			sdk.SetContext(ctx))
		return api
	}
	return &adapter{
		api: api, sleep: forge.Sleep, dialect: p.Dialect(),
		repos: map[forge.Name]*sdk.Repository{}, labelsOf: map[forge.Name][]*sdk.Label{},
	}, nil
}

// adapter is the [forge.Forge] of one server.
type adapter struct {
	// api returns a client for each call, as the SDK's holds its context, and calls may overlap.
	api      func(context.Context) *sdk.Client
	dialect  forge.Dialect
	repos    map[forge.Name]*sdk.Repository // those seen so far
	labelsOf map[forge.Name][]*sdk.Label
	listed   listings
	sleep    func(context.Context, time.Duration) error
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
	r, err := a.repo(ctx, name)
	if err != nil {
		return forge.Repo{}, err
	}
	return forge.Repo{
		Name: nameOf(r), DefaultBranch: r.DefaultBranch, Parent: nameOf(r.Parent),
		CanTriage: r.Permissions != nil && r.Permissions.Push, RunsNoWorkflows: !r.HasActions,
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
