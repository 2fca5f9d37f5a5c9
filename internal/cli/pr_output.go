package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/prengine"
)

// prJSON is the result of `git zerg pr --json`. Every key is always there.
type prJSON struct {
	Outcome    *prengine.Outcome `json:"outcome"`
	Number     *int              `json:"number"`
	URL        *string           `json:"url"`
	Title      string            `json:"title"`
	Body       string            `json:"body"`
	Draft      bool              `json:"draft"`
	DraftPath  *string           `json:"draftPath"`
	Repo       *string           `json:"repo"`
	Base       string            `json:"base"`
	HeadRepo   *string           `json:"headRepo"`
	Head       string            `json:"head"`
	Tip        string            `json:"tip"`
	Pushed     bool              `json:"pushed"`
	Forced     bool              `json:"forced"`
	Changes    []prengine.Change `json:"changes"`
	Commits    int               `json:"commits"`
	Files      int               `json:"files"`
	Added      int               `json:"added"`
	Deleted    int               `json:"deleted"`
	Labels     []string          `json:"labels"`
	Reviewers  []string          `json:"reviewers"`
	Assignees  []string          `json:"assignees"`
	CodeOwners []string          `json:"codeOwners"`
	Warnings   []string          `json:"warnings"`
}

func (j prJSON) with(r prengine.Result) prJSON {
	j.Outcome, j.Number, j.URL, j.DraftPath = orNull(r.Outcome), orNull(r.Number), orNull(r.URL), orNull(r.DraftPath)
	j.Title, j.Body, j.Draft = r.Title, r.Body, r.Draft
	j.Repo, j.Base, j.HeadRepo, j.Head, j.Tip = orNull(r.Repo), r.Base, orNull(r.HeadRepo), r.Head, r.Tip
	j.Pushed, j.Forced, j.Changes = r.Pushed, r.Forced, neverNull(r.Changes)
	j.Commits, j.Files, j.Added, j.Deleted = r.Commits, r.Files, r.Added, r.Deleted
	j.Labels, j.Reviewers, j.Assignees = neverNull(r.Labels), neverNull(r.Reviewers), neverNull(r.Assignees)
	j.CodeOwners = neverNull(r.CodeOwners)
	return j
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

func neverNull[T any](list []T) []T { return append([]T{}, list...) }

// prLines ends on the one thing that a script wants: the URL, or the draft's path.
func (a *app) prLines(r prengine.Result) []line {
	switch {
	case r.Outcome == "":
		return nil
	case r.Outcome == prengine.Previewed:
		return a.previewLines(r)
	case r.Outcome == prengine.Saved:
		a.note("saved the draft; edit it if you like, then send it with --from-draft")
		return []line{{plain(r.DraftPath)}}
	case a.quiet:
		return []line{{plain(r.URL)}}
	}
	outcome := green(string(r.Outcome))
	if r.Outcome == prengine.Unchanged {
		outcome = dim(string(r.Outcome))
	}
	lines := []line{{outcome, plain(fmt.Sprintf(" #%d ", r.Number)), bold(r.Title)}}
	if r.Outcome != prengine.Unchanged {
		lines = append(lines, prFacts(r)...)
	}
	return append(lines, line{cyan(r.URL)})
}

func (a *app) previewLines(r prengine.Result) []line {
	a.note("dry run: nothing was pushed or sent")
	rule := line{dim(strings.Repeat("─", min(a.out.width, 80)))}
	lines := slices.Concat([]line{{bold(r.Title)}}, prFacts(r), []line{rule})
	for text := range strings.SplitSeq(compose.WithoutMarkers(r.Body), "\n") {
		switch {
		case strings.HasPrefix(text, "#") && strings.HasPrefix(strings.TrimLeft(text, "#"), " "):
			lines = append(lines, line{bold(text)})
		case strings.HasPrefix(text, "<!--"):
			lines = append(lines, line{dim(text)})
		default:
			lines = append(lines, line{plain(text)})
		}
	}
	return lines
}

func prFacts(r prengine.Result) []line {
	var lines []line
	add := func(name string, values ...string) {
		if len(values) > 0 {
			lines = append(lines, line{dim("  " + pad(name, 11)), plain(strings.Join(values, ", "))})
		}
	}
	add("branch", prRoute(r))
	add("size", phrase.Count(r.Commits, "commit"), phrase.Count(r.Files, "file"), fmt.Sprintf("+%d -%d", r.Added, r.Deleted))
	var changes []string
	for _, change := range r.Changes {
		changes = append(changes, string(change))
	}
	add("changed", changes...)
	if r.Draft {
		add("state", "draft")
	}
	add("labels", r.Labels...)
	add("reviewers", r.Reviewers...)
	add("assignees", r.Assignees...)
	add("owners", r.CodeOwners...)
	return lines
}

func prRoute(r prengine.Result) string {
	text := r.Head + " into " + r.Base
	if owner, _, _ := strings.Cut(r.HeadRepo, "/"); !strings.EqualFold(r.HeadRepo, r.Repo) {
		text = owner + ":" + text
	}
	if r.Repo != "" {
		text += " of " + r.Repo
	}
	switch {
	case r.Forced:
		text += " (force-pushed)"
	case r.Pushed:
		text += " (pushed)"
	}
	return text
}
