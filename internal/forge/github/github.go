// Package github is the [forge.Provider] for GitHub and GitHub Enterprise, on go-github.
package github

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/cli/go-gh/v2/pkg/api"
	gh "github.com/google/go-github/v60/github"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// Provider is GitHub.
type Provider struct{}

// Dialect implements [forge.Provider].
func (Provider) Dialect() forge.Dialect {
	return forge.Dialect{
		Name: "GitHub", Noun: "pull request", PullMark: "#",
		// GitHub counts a body's characters in some places and its bytes in others.
		MaxTitle: 256, MaxBody: 65536,
		ClosingVerbs:    forge.UsualClosingVerbs(),
		TemplatePlaces:  []string{".github/", "", "docs/"},
		CodeOwnersPaths: []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"},
		WorkflowFolders: []string{".github/workflows/"},
		PushFromCI: "in a workflow, give the job `contents: write`; " +
			"on a pull request from a fork its token is always read-only",
		FilePage: "/blob/",
	}
}

// Open implements [forge.Provider].
func (Provider) Open(server forge.Server, token forge.Token, client *http.Client) (forge.Forge, error) {
	base := server.API
	base.Path += "/"
	a := &adapter{api: gh.NewClient(client).WithAuthToken(token.Secret()), token: token, nodeIDs: map[string]string{}}
	a.api.BaseURL = &base
	var err error
	a.graphQL, err = newGraphQL(base, token, client)
	return a, err
}

// adapter is the [forge.Forge] of one server. It uses go-github's services, except where a
// reply can hold a repository: go-github's type for that fails on a multi-select custom property.
type adapter struct {
	api     *gh.Client
	graphQL *api.GraphQLClient
	token   forge.Token
	older   bool              // the server lacks the fields for queues and rulesets
	nodeIDs map[string]string // GraphQL's names for the pull requests seen so far, by their path

	// What a request for statuses has told besides, and so need not be asked.
	seenRepos map[forge.Name]forge.Repo
	viewer    *string
}

// call sends in as JSON and decodes the reply into out, either of which may be nil.
// It returns the number of the next page, if there is one.
func (a *adapter) call(ctx context.Context, method, path string, in, out any) (next int, err error) {
	req, err := a.api.NewRequest(method, path, in)
	if err != nil {
		return 0, err
	}
	resp, err := a.api.Do(ctx, req, out)
	return nextPage(resp), err
}

func nextPage(resp *gh.Response) int {
	if resp == nil {
		return 0
	}
	return resp.NextPage
}

func page(number int) *gh.ListOptions { return &gh.ListOptions{Page: number, PerPage: 100} }

func repoPath(repo forge.Name, rest string) string { return "repos/" + repo.String() + rest }

type repoReply struct {
	FullName      string `json:"full_name"`
	DefaultBranch string `json:"default_branch"`
	Parent        *repoReply
	Permissions   struct{ Push, Triage bool }
}

func (r *repoReply) name() forge.Name {
	if r == nil {
		return forge.Name{}
	}
	return forge.NameOrZero(r.FullName)
}

func (a *adapter) Repo(ctx context.Context, name forge.Name) (forge.Repo, error) {
	if seen := a.seenRepos[name]; !seen.Name.IsZero() {
		return seen, nil
	}
	var r repoReply
	_, err := a.call(ctx, http.MethodGet, repoPath(name, ""), nil, &r)
	return forge.Repo{
		Name: r.name(), DefaultBranch: r.DefaultBranch, Parent: r.Parent.name(),
		CanTriage: r.Permissions.Push || r.Permissions.Triage,
	}, err
}

func (a *adapter) Login(ctx context.Context) (string, error) {
	if a.viewer != nil {
		return *a.viewer, nil
	}
	user, _, err := a.api.Users.Get(ctx, "")
	return user.GetLogin(), err
}

// SharedTemplate looks in the owner's .github repository.
func (a *adapter) SharedTemplate(ctx context.Context, repo forge.Repo) (string, error) {
	contents := func(path string) (*gh.RepositoryContent, []*gh.RepositoryContent, error) {
		file, folder, _, err := a.api.Repositories.GetContents(ctx, repo.Name.Owner(), ".github", path, nil)
		return file, folder, err
	}
	_, root, err := contents("")
	if err != nil {
		return "", err
	}
	for _, place := range (Provider{}).Dialect().TemplatePlaces {
		entries := root
		if folder := strings.TrimSuffix(place, "/"); folder != "" {
			if !slices.ContainsFunc(root, func(e *gh.RepositoryContent) bool { return e.GetName() == folder }) {
				continue
			}
			if _, entries, err = contents(folder); err != nil {
				return "", err
			}
		}
		if i := slices.IndexFunc(entries, isTemplate); i >= 0 {
			file, _, err := contents(entries[i].GetPath())
			if file == nil {
				return "", err
			}
			return file.GetContent()
		}
	}
	return "", nil
}

func isTemplate(entry *gh.RepositoryContent) bool {
	name := strings.ToLower(entry.GetName())
	extension := path.Ext(name)
	return entry.GetType() == "file" && name == "pull_request_template"+extension &&
		slices.Contains([]string{"", ".md", ".txt"}, extension)
}

// graphQL returns the address of the GraphQL API that belongs to a REST API.
func graphQL(rest url.URL) string {
	if strings.HasSuffix(rest.Path, "/api/v3/") {
		rest.Path = strings.TrimSuffix(rest.Path, "v3/")
	}
	rest.Path += "graphql"
	return rest.String()
}
