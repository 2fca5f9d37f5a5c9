package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/engine/review"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
	"github.com/git-zerg/git-zerg/sanitize"
)

func (a *app) reviewCommand() *cobra.Command {
	var opts review.ReadOptions
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Show the open review threads and the failed checks",
		Long: `Show each open thread of the branch's pull request at its line in today's file, with
the commit that owns that line. The fix is then an edit and an absorb.

Comments and logs are other people's text. Each is marked with its author, and cut
if it is long.`,
		Example: `  git zerg review
  git zerg review --stack --logs    every branch, with the end of each failed check's log`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts.Notify = a.notify
			r, err := review.Read(cmd.Context(), opts)
			if err != nil {
				return err
			}
			return result(a.printer, r, func() []line { return reviewLines(r) }, r.Next()...)
		},
	}
	cmd.Flags().BoolVar(&opts.Stack, "stack", false, "show every branch of the stack")
	cmd.Flags().BoolVar(&opts.Logs, "logs", false, "show the end of each failed check's log")
	registerServerFlags(cmd, &opts.Repo, &opts.APIURL, &opts.Forge)
	cmd.AddCommand(a.reviewReplyCommand(), a.reviewResolveCommand())
	return cmd
}

func (a *app) reviewReplyCommand() *cobra.Command {
	var opts review.Options
	var text, file string
	var resolve bool
	cmd := &cobra.Command{
		Use:   "reply ID",
		Short: "Answer a review thread",
		Long: `Add a reply to a thread of the current stack. The text is Markdown, and is escaped
like the body of a pull request. Running the command again sends no second reply.`,
		Example:           `  git zerg review reply ID -m 'Renamed, thanks.' --resolve`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if file != "" {
				if text, err = a.readText(cmd.Context(), file, sanitize.MaxText); err != nil {
					return err
				}
			}
			opts.Notify = a.notify
			return a.showAnswer(review.Reply(cmd.Context(), opts, args[0], text, resolve))
		},
	}
	cmd.Flags().StringVarP(&text, "message", "m", "", "the `text` of the reply")
	cmd.Flags().StringVarP(&file, "file", "F", "", "read the text from this `file`, or from stdin with -")
	cmd.Flags().BoolVar(&resolve, "resolve", false, "resolve the thread too")
	cmd.MarkFlagsMutuallyExclusive("message", "file")
	registerServerFlags(cmd, &opts.Repo, &opts.APIURL, &opts.Forge)
	return cmd
}

func (a *app) reviewResolveCommand() *cobra.Command {
	var opts review.Options
	cmd := &cobra.Command{
		Use:               "resolve ID",
		Short:             "Mark a review thread as resolved",
		Long:              `Mark a thread of the current stack as resolved. Gitea's API cannot do that.`,
		Example:           `  git zerg review resolve ID`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.Notify = a.notify
			return a.showAnswer(review.Resolve(cmd.Context(), opts, args[0]))
		},
	}
	registerServerFlags(cmd, &opts.Repo, &opts.APIURL, &opts.Forge)
	return cmd
}

// showAnswer also shows a reply that was added before an error.
func (a *app) showAnswer(answer *review.Answer, err error) error {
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
	_ = result(a.printer, answer, text) // it always encodes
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
		state := "checks " + string(p.Checks)
		if p.Checks == forge.ChecksNone {
			state = "no checks"
		}
		lines = append(lines, line{
			bold(p.Branch), cyan("  " + r.Dialect.Ref(p.Number)), plain("  " + state + "  "), reviewCell(p.Review),
			plain("  " + phrase.Count(len(threads), "open thread")),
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
		heading = append(heading, yellow("  "+short(*t.Commit)), plain(" "+fit(t.Subject, 60)))
	}
	if t.Outdated {
		heading = append(heading, dim("  (outdated)"))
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
