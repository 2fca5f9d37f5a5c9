package gitlab

import (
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
		ClosingVerbs:        []string{"close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved"},
		SharedTemplateFirst: true,
		ClosesLists:         true,
		TemplateFolder:      ".gitlab/merge_request_templates/",
		CodeOwnersPaths:     []string{"CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"},
		CodeOwnersSyntax:    forge.OwnerSections,
		NestedOwners:        true,
		PushFromCI:          `in a CI job, pass --no-push, or turn on "Allow Git push requests to the repository" in Settings > CI/CD > Job token permissions`,
		FilePage:            "/-/blob/",
	}
}
