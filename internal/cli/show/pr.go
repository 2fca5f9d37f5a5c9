package show

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/pr/compose"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/internal/workflow"
	"github.com/git-zerg/git-zerg/prengine"
)

const dryRunNote = "dry run: nothing was pushed or sent"

// PR prints the result of `pr`.
func PR(p *Printer, r workflow.Outcome) error {
	return result(p, newPRJSON(r), func() []line { return prLines(p, r.Result) })
}

// PRText is [PR] for a log.
func PRText(p *Printer, r prengine.Result) { p.print(prLines(p, r)...) }

// prLines ends on the one thing that a script wants: the URL, or the draft's path.
func prLines(p *Printer, r prengine.Result) []line {
	switch {
	case len(r.Stack) > 0:
		return prStackLines(p, r.Stack)
	case r.Outcome == "":
		return nil
	case r.Outcome == prengine.Previewed:
		p.note(dryRunNote)
		return previewLines(r, p.out.width)
	case r.Outcome == prengine.Skipped:
		return prStackLines(p, []prengine.Result{r})
	case r.Outcome == prengine.Saved:
		return []line{{plain(r.DraftPath)}}
	case p.Quiet:
		return []line{{plain(r.URL)}}
	}
	return outcomeLines(r)
}

// prStackLines gives each branch's result, bottom first. With --quiet, those are the URLs.
func prStackLines(p *Printer, stack []prengine.Result) (lines []line) {
	previewed := false
	for _, r := range stack {
		switch {
		case r.Outcome == prengine.Previewed:
			lines, previewed = slices.Concat(lines, previewLines(r, p.out.width), []line{{}}), true
		case r.Outcome == "" || p.Quiet && r.Outcome == prengine.Skipped:
		case r.Outcome == prengine.Skipped:
			lines = append(lines, line{dim("skipped "), bold(r.Branch), plain(": " + r.Reason)})
		case p.Quiet:
			lines = append(lines, line{plain(r.URL)})
		default:
			lines = append(lines, stackLine(r))
		}
	}
	if previewed {
		p.note(dryRunNote)
	}
	return lines
}

// stackLine is a pull request of a stack: what became of it, its title, its branches and its address.
func stackLine(r prengine.Result) line {
	facts := prRoute(r, "")
	if r.Draft {
		facts += ", draft"
	}
	return append(headline(r), dim("  "+facts+"  "), cyan(r.URL))
}

func headline(r prengine.Result) line {
	outcome := green(string(r.Outcome))
	if r.Outcome == prengine.Unchanged {
		outcome = dim(string(r.Outcome))
	}
	return line{outcome, plain(" " + r.Ref + " "), bold(r.Title)}
}

func outcomeLines(r prengine.Result) []line {
	if r.Outcome == prengine.Unchanged {
		return []line{headline(r), {cyan(r.URL)}}
	}
	return slices.Concat([]line{headline(r)}, prFacts(r), []line{{cyan(r.URL)}})
}

func previewLines(r prengine.Result, width int) []line {
	rule := line{dim(strings.Repeat("─", min(width, 80)))}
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
	add("branch", prRoute(r, r.Repo))
	add("size", phrase.Count(r.Commits, "commit"), phrase.Count(r.Files, "file"),
		fmt.Sprintf("+%d -%d", r.Added, r.Deleted))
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

// prRoute names the two branches and, unless it is empty, the repository.
func prRoute(r prengine.Result, repo string) string {
	text := r.Head + " into " + r.Base
	if owner, _, _ := strings.Cut(r.HeadRepo, "/"); !strings.EqualFold(r.HeadRepo, r.Repo) {
		text = owner + ":" + text
	}
	if repo != "" {
		text += " of " + repo
	}
	switch {
	case r.Forced:
		text += " (force-pushed)"
	case r.Pushed:
		text += " (pushed)"
	}
	return text
}
