package gitea

import "github.com/git-zerg/git-zerg/internal/forge"

// Provider is Gitea, and Forgejo, which has its API.
type Provider struct{}

// Dialect implements [forge.Provider].
func (Provider) Dialect() forge.Dialect {
	return forge.Dialect{
		Name: "Gitea", Noun: "pull request", PullMark: "#",
		MaxTitle: 255 - len("WIP: "), MaxBody: 1 << 20, WideTitles: true,
		DraftPrefixes:    []string{"WIP:", "[WIP]"},
		ClosingVerbs:     []string{"close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved"},
		TemplatePlaces:   []string{"", ".forgejo/", ".gitea/", ".github/"},
		CodeOwnersPaths:  []string{"CODEOWNERS", "docs/CODEOWNERS", ".gitea/CODEOWNERS", ".forgejo/CODEOWNERS"},
		CodeOwnersSyntax: forge.OwnerRegexps,
		PushFromCI:       "in a workflow, check out with a token that has the scope write:repository; on a pull request from a fork the job's own is read-only",
		FilePage:         "/src/branch/",
	}
}
