package show

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/engine/review"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Review prints the open threads and the failed checks.
func Review(p *Printer, r *review.Review) error {
	return result(p, r, func() []line { return reviewLines(r) }, r.Next()...)
}

// Answer prints what was done to a thread, also if err came after the reply. It returns err.
func Answer(p *Printer, answer *review.Answer, err error) error {
	if answer == nil || err != nil && !answer.Replied {
		return err
	}
	done := "unchanged"
	switch {
	case answer.Replied && answer.Resolved:
		done = "replied to and resolved"
	case answer.Replied:
		done = "replied to"
	case answer.Resolved:
		done = "resolved"
	}
	text := func() []line { return []line{{green(done), plain(" " + answer.ID + "  "), dim(answer.URL)}} }
	_ = result(p, answer, text) // it always encodes
	return err
}

func reviewLines(r *review.Review) (lines []line) {
	for i, p := range r.Pulls {
		if i > 0 {
			lines = append(lines, line{})
		}
		threads := slices.DeleteFunc(
			slices.Clone(r.Threads),
			func(t review.Thread) bool { return t.Branch != p.Branch },
		)
		checks := slices.DeleteFunc(slices.Clone(r.Checks), func(c review.Check) bool { return c.Branch != p.Branch })
		answered := slices.DeleteFunc(slices.Clone(threads), func(t review.Thread) bool { return !t.Answered })
		state := "checks " + string(p.Checks)
		if p.Checks == forge.ChecksNone {
			state = "no checks"
		}
		lines = append(lines, line{
			bold(p.Branch), cyan("  " + r.Dialect.Ref(p.Number)), plain("  " + state + "  "), reviewCell(p.Review),
			plain("  " + threadsCell(len(threads), len(answered)).text),
		})
		for _, c := range p.Objections {
			lines = slices.Concat(lines, []line{{}, {bold(c.Author), red(" requests changes")}}, quoted(c.Body))
		}
		for _, t := range threads {
			lines = slices.Concat(lines, []line{{}}, threadLines(t))
		}
		for _, c := range checks {
			lines = slices.Concat(lines, []line{{}}, checkLines(c))
		}
	}
	if hints := r.Next(); len(hints) > 0 {
		lines = slices.Concat(lines, []line{{}}, hintLines(hints))
	}
	return lines
}

func threadLines(t review.Thread) []line {
	heading := line{bold(strings.Join(strings.Fields(t.Path), " "))}
	switch {
	case t.Path == "":
		heading = line{bold("the whole change")}
	case t.Line != nil:
		heading[0].text += fmt.Sprint(":", *t.Line)
	}
	if t.Commit != nil {
		heading = append(heading, yellow("  "+short(*t.Commit)), plain(" "+Fit(t.Subject, 60)))
	}
	if t.Outdated {
		heading = append(heading, dim("  (outdated)"))
	}
	if t.Answered {
		heading = append(heading, dim("  (answered)"))
	}
	lines := []line{heading, {dim("  thread " + t.ID)}}
	if t.Line != nil {
		lines = append(lines, line{dim("  > " + t.Text)})
	}
	for i, c := range t.Comments {
		if i == 1 && t.Omitted > 0 {
			lines = append(lines, line{dim("  (" + phrase.Count(t.Omitted, "comment") + " left out)")})
		}
		lines = append(append(lines, line{cyan("  " + c.Author), plain(" wrote:")}), quoted(c.Body)...)
	}
	return lines
}

func checkLines(c review.Check) []line {
	lines := []line{{plain("check "), bold(c.Name), red(" failed"), dim(strings.TrimRight("  "+c.URL, " "))}}
	lines = append(lines, quoted(c.Summary)...)
	if c.Log != nil {
		lines = append(append(lines, line{dim("  the end of its log:")}), quoted(*c.Log)...)
	}
	return lines
}

// quoted puts a bar before each line of someone else's text, so that none can pass for ours.
func quoted(text string) (lines []line) {
	for l := range strings.Lines(text) {
		lines = append(lines, line{dim("  │ "), plain(strings.TrimSuffix(l, "\n"))})
	}
	return lines
}
