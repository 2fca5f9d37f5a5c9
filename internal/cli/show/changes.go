package show

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Changes prints what a plan is written from, and what to do with that.
func Changes(p *Printer, c *history.Changes, next []advice.Hint) error {
	return result(p, c, func() []line { return append(changesLines(c), hintLines(next)...) }, next...)
}

// changesLines shows all that a plan is written from, so nothing in it is cut to the screen.
func changesLines(c *history.Changes) []line {
	size := phrase.Count(len(c.Commits), "commit")
	if c.Merges > 0 {
		size += " (and " + phrase.Count(c.Merges, "merge") + ", which a plan dissolves)"
	}
	size += ", " + phrase.Count(len(c.Hunks), "hunk")
	lines := []line{{bold(c.Branch), plain(" on " + c.Base + ": " + size)}, {plain("tip "), yellow(c.Tip)}}
	showAuthors := slices.ContainsFunc(c.Commits, func(other history.ChangeCommit) bool {
		return !message.SamePerson(other.Author, c.Commits[0].Author)
	})
	var commits []line
	for _, commit := range c.Commits {
		commits = append(commits, changeCommitLines(commit, showAuthors)...)
	}
	lines = append(lines, section("Commits", commits)...)
	for hunks := c.Hunks; len(hunks) > 0; {
		first, run := hunks[0], 1
		for run < len(hunks) && first.Generated && hunks[run].Path == first.Path &&
			hunks[run].Uncommitted == first.Uncommitted {
			run++
		}
		lines, hunks = append(lines, hunkLines(hunks[:run], c.Commits)...), hunks[run:]
	}
	lines = append(lines, line{})
	if len(c.References) > 0 {
		lines = append(lines, line{plain("References for new messages to keep: " + someReferences(c.References))})
	}
	if len(c.Commits) > 0 {
		lines = append(lines, line{plain(planAdvice)})
	}
	return lines
}

// someReferences names each issue, but only the first links, which are long and stand in the messages above.
func someReferences(references []string) string {
	const maxLinks = 3
	var shown []string
	links := 0
	for _, r := range references {
		isLink := strings.Contains(r, "://")
		if isLink {
			links++
		}
		if !isLink || links <= maxLinks {
			shown = append(shown, r)
		}
	}
	if links > maxLinks {
		shown = append(shown, "and "+phrase.Count(links-maxLinks, "more link")+" above")
	}
	return strings.Join(shown, " ")
}

const planAdvice = `Give each commit one reason: keep good ones by "from", fold repairs, split what is unrelated.`

func changeCommitLines(c history.ChangeCommit, showAuthor bool) []line {
	subject, body, _ := strings.Cut(strings.ReplaceAll(c.Message, "\r\n", "\n"), "\n")
	heading := line{plain("  "), yellow(short(c.ID)), plain("  " + cmp.Or(subject, "(no message)"))}
	if showAuthor {
		heading = append(heading, cyan("  (by "+message.Name(c.Author)+")"))
	}
	lines, margin := []line{heading}, strings.Repeat(" ", indent)
	switch {
	case c.Into != "":
		fate := "(without the merges it is part of " + short(c.Into) + ", and goes with that)"
		lines = append(lines, line{cyan(margin + fate)})
	case c.Dissolved && c.Merge:
		fate := "(a merge with edits of its own, which go with other commits; a plan need not name it)"
		lines = append(lines, line{cyan(margin + fate)})
	case c.Dissolved:
		lines = append(lines, line{cyan(margin + "(without the merges nothing is left of it)")})
	case c.Cancelled && len(c.Paths) == 0:
		lines = append(lines, line{cyan(margin + "(empty)")})
	case c.Cancelled:
		lines = append(lines, line{cyan(margin + "(cancelled out: no hunk has anything of it)")})
	case len(c.CancelledPaths) > 0:
		lines = append(lines, line{cyan(margin + "(cancelled out in " + phrase.Some(c.CancelledPaths) + ")")})
	}
	for text := range strings.Lines(strings.TrimLeft(body, "\n")) {
		lines = append(lines, line{dim(strings.TrimRight(margin+"│ "+text, " \n"))})
	}
	return lines
}

// hunkLines shows one hunk, or sums up several of a generated file.
func hunkLines(hunks []history.Hunk, commits []history.ChangeCommit) []line {
	first, ids := hunks[0], hunks[0].ID
	if len(hunks) > 1 {
		ids += "-" + hunks[len(hunks)-1].ID
	}
	heading := line{bold(ids + "  " + git.QuotePath(first.Path) + " ")}
	for _, c := range commits {
		if slices.ContainsFunc(hunks, func(h history.Hunk) bool { return slices.Contains(h.Commits, c.ID) }) {
			heading = append(heading, yellow(" "+short(c.ID)))
		}
	}
	if first.Uncommitted {
		heading = append(heading, yellow(" uncommitted"))
	}
	lines := []line{{}, heading}
	if len(hunks) > 1 {
		return append(lines, diffLine("("+phrase.Count(len(hunks), "hunk")+" from a tool, not shown)"))
	}
	for text := range strings.SplitSeq(first.Diff, "\n") {
		lines = append(lines, diffLine(strings.TrimSuffix(text, "\r")))
	}
	return lines
}

// diffLine sets the number of a changed line in a margin.
func diffLine(text string) line {
	const margin = 5
	rest := strings.TrimLeft(text, "0123456789")
	number := text[:len(text)-len(rest)]
	number = strings.Repeat(" ", max(margin-len(number), 0)) + number + " "
	switch {
	case strings.HasPrefix(rest, "+"):
		return line{dim(number), green(rest)}
	case strings.HasPrefix(rest, "-"):
		return line{dim(number), red(rest)}
	case strings.HasPrefix(rest, " "):
		return line{plain(number + rest)}
	}
	return line{cyan(number + rest)}
}
