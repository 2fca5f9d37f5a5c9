package cli

import (
	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/engine/review"
	"github.com/git-zerg/git-zerg/sanitize"
)

func reviewCommand(p *show.Printer) *cobra.Command {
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
			opts.Notify = p.Notify
			r, err := review.Read(cmd.Context(), opts)
			if err != nil {
				return err
			}
			return show.Review(p, r)
		},
	}
	cmd.Flags().BoolVar(&opts.Stack, "stack", false, "show every branch of the stack")
	cmd.Flags().BoolVar(&opts.Logs, "logs", false, "show the end of each failed check's log")
	registerServerFlags(cmd, &opts.Repo, &opts.APIURL, &opts.Forge)
	cmd.AddCommand(reviewReplyCommand(p), reviewResolveCommand(p))
	return cmd
}

func reviewReplyCommand(p *show.Printer) *cobra.Command {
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
				if text, err = readText(cmd.Context(), p.In, file, sanitize.MaxText); err != nil {
					return err
				}
			}
			opts.Notify = p.Notify
			answer, err := review.Reply(cmd.Context(), opts, args[0], text, resolve)
			return show.Answer(p, answer, err)
		},
	}
	cmd.Flags().StringVarP(&text, "message", "m", "", "the `text` of the reply")
	cmd.Flags().StringVarP(&file, "file", "F", "", "read the text from this `file`, or from stdin with -")
	cmd.Flags().BoolVar(&resolve, "resolve", false, "resolve the thread too")
	cmd.MarkFlagsMutuallyExclusive("message", "file")
	registerServerFlags(cmd, &opts.Repo, &opts.APIURL, &opts.Forge)
	return cmd
}

func reviewResolveCommand(p *show.Printer) *cobra.Command {
	var opts review.Options
	cmd := &cobra.Command{
		Use:               "resolve ID",
		Short:             "Mark a review thread as resolved",
		Long:              `Mark a thread of the current stack as resolved. Gitea's API cannot do that.`,
		Example:           `  git zerg review resolve ID`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.Notify = p.Notify
			answer, err := review.Resolve(cmd.Context(), opts, args[0])
			return show.Answer(p, answer, err)
		},
	}
	registerServerFlags(cmd, &opts.Repo, &opts.APIURL, &opts.Forge)
	return cmd
}
