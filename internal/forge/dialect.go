package forge

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/git-zerg/git-zerg/sanitize"
)

// Dialect is how a forge differs in what it calls things, reads and allows.
// It is plain data, and needs no server and no token.
type Dialect struct {
	// Name is "GitHub", and Noun is "pull request".
	Name, Noun string
	// PullMark comes before the number in a reference to a pull request.
	PullMark string

	// CostlyStatus means that a pull request's checks and reviews take too many requests to read for a whole stack.
	CostlyStatus bool

	// MovesChildrenToDefault means that, as a merged branch is deleted, the pull requests
	// into it move to the default branch, wherever it was merged.
	MovesChildrenToDefault bool

	// MaxTitle is in code points, and leaves room for a draft's prefix. MaxBody is in bytes.
	MaxTitle, MaxBody int
	// WideTitles means that a code point past U+00FF counts twice towards MaxTitle.
	WideTitles bool
	// DraftPrefixes make a draft of a title that starts with one, in any case. We write the first.
	DraftPrefixes []string
	// Escaping makes commit text inert on this forge.
	Escaping sanitize.Flavor
	// ClosingVerbs are those by which a commit asks to close the issue that follows them, in
	// lower case. Escaping breaks any others that the forge would act on. With ClosesLists,
	// one verb closes all of "#1, #2 and #3".
	ClosingVerbs []string
	ClosesLists  bool

	// TemplatePlaces are the folders that may hold a pull_request_template file or
	// folder, in the order that they are tried. Each is empty or ends in a slash.
	TemplatePlaces []string
	// TemplateFolder, if set, holds named templates, of which Default.md is the default.
	TemplateFolder string
	// TemplateFrontMatter means that a template may start with YAML, and has sample lines that the
	// author is to remove. TemplateVariables means that it may use such as %{source_branch}.
	TemplateFrontMatter, TemplateVariables bool
	// SharedTemplateFirst means that the template which the server keeps wins over the repository's.
	SharedTemplateFirst bool
	// CodeOwnersPaths are tried in order, and only the first file counts.
	CodeOwnersPaths  []string
	CodeOwnersSyntax CodeOwnersSyntax

	// WorkflowFolders hold the workflows of the forge's own CI, where that reads the syntax of GitHub Actions.
	WorkflowFolders []string
	// PushFromCI says how a CI job gets the right to push.
	PushFromCI string
	// NestedOwners means that a repository's owner may be GROUP/SUBGROUP.
	NestedOwners bool
	// FilePage stands between the repository and the branch in the address of a file's web page.
	FilePage string
}

// UsualClosingVerbs returns the [Dialect.ClosingVerbs] that all forges share.
func UsualClosingVerbs() []string {
	return []string{"close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved"}
}

// CodeOwnersSyntax is how the lines of a CODEOWNERS file are read.
type CodeOwnersSyntax int

const (
	// OwnerGlobs are patterns like gitignore's, and the last that matches counts.
	OwnerGlobs CodeOwnersSyntax = iota
	// OwnerSections are globs under [Section] headings, which may name default
	// owners. The last match of each section counts.
	OwnerSections
	// OwnerRegexps are anchored regular expressions, which "!" negates. Every match counts.
	OwnerRegexps
)

// Ref returns the reference to a pull request, such as "#12".
func (d Dialect) Ref(number int) string { return d.PullMark + strconv.Itoa(number) }

// Title escapes a title, drops a draft's prefix and cuts it to the forge's limit. Text from
// a commit goes through [sanitize.Flavor.Subject] first.
func (d Dialect) Title(raw string, mode sanitize.TitleMode) sanitize.Title {
	title, _ := d.CutDraft(sanitize.NewTitle(raw, mode).String())
	whole := sanitize.NewTitle(title, mode)
	for limit := d.MaxTitle; ; limit-- {
		if cut := whole.Cut(limit); !d.WideTitles || width(cut.String()) <= d.MaxTitle {
			return cut
		}
	}
}

func width(text string) (columns int) {
	for _, r := range text {
		if columns++; r > unicode.MaxLatin1 {
			columns++
		}
	}
	return columns
}

// CutDraft returns a title without the prefixes that would make it a draft, and whether it had
// one. A title with nothing after its prefix stays.
func (d Dialect) CutDraft(title string) (rest string, draft bool) {
	for {
		i := slices.IndexFunc(d.DraftPrefixes, func(prefix string) bool {
			return len(strings.TrimSpace(title)) > len(prefix) && strings.EqualFold(title[:len(prefix)], prefix)
		})
		if i < 0 {
			return title, draft
		}
		title, draft = strings.TrimSpace(title[len(d.DraftPrefixes[i]):]), true
	}
}

// StoredTitle returns a title as a forge with DraftPrefixes keeps it.
func (d Dialect) StoredTitle(title string, draft bool) string {
	if draft {
		return d.DraftPrefixes[0] + " " + title
	}
	return title
}
