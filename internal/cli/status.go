package cli

import (
	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/engine/review"
)

func statusCommand(run *runner) *cobra.Command {
	var opts review.StatusOptions
	var watch bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the stack with its checks and reviews, and what to do next",
		Long: `Draw the current branch's stack, or on the trunk every stack, with what the server
knows of each pull request: its checks, its review, and whether it is ready to land.

With no token or no network it shows the local part, and says so.`,
		Example: `  git zerg status
  git zerg status --all      every stack, and which branches conflict with each other
  git zerg status --watch    follow until the checks end`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			run.finishInterrupted(cmd.Context())
			opts.Notify = run.out.Notify
			var s *review.Status
			if watch {
				s, err = review.Watch(cmd.Context(), opts, show.Watching(run.out))
			} else {
				s, err = review.ReadStatus(cmd.Context(), opts)
			}
			if s != nil {
				show.Status(run.out, s)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&opts.All, "all", false, "show every stack, and the branches that conflict with each other")
	cmd.Flags().BoolVar(&opts.Offline, "offline", false, "ask no server")
	cmd.Flags().BoolVar(&watch, "watch", false, "follow until the checks end")
	cmd.MarkFlagsMutuallyExclusive("offline", "watch")
	registerServerFlags(cmd, &opts.Repo, &opts.APIURL, &opts.Forge)
	return cmd
}
