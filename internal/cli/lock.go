package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/lock"
)

func lockCommand(run *runner) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lock",
		Short: "Inspect, hold or break a feature's lock",
		Long: `One operation at a time works on a feature, across all work trees. The feature
is named by --feature, ZERG_FEATURE, the ZERG orchestrator's files or else the
branch. A crash never leaves it locked. With no subcommand, this shows the status.`,
		Example: `  git zerg lock status
  git zerg lock run -- make release`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return lockStatus(cmd.Context(), run) },
	}
	cmd.AddCommand(&cobra.Command{
		Use:     "status",
		Short:   "Say whether the feature is locked, and by whom",
		Example: `  git zerg lock status --feature auth --json`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return lockStatus(cmd.Context(), run) },
	}, lockRunCommand(run), &cobra.Command{
		Use:   "break",
		Short: "Remove a lock marker that another program left behind",
		Long: `Remove the feature's marker, whoever wrote it. This is for a marker of ZERG's
whose process has died, or one that cannot be read. It refuses while a git zerg
command holds the lock: that lock ends with its process.`,
		Example: `  git zerg lock break --feature auth`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return lockBreak(cmd.Context(), run) },
	})
	return cmd
}

func lockStatus(ctx context.Context, run *runner) error {
	status, err := callLock(ctx, run, lock.InspectWith)
	if err != nil {
		return err
	}
	paused, err := history.PauseOn(ctx, "", status.Feature)
	if err != nil {
		return err
	}
	return show.Lock(run.out, status, paused)
}

func lockBreak(ctx context.Context, run *runner) error {
	found, err := callLock(ctx, run, lock.BreakWith)
	if err != nil {
		return err
	}
	return show.LockBroken(run.out, found)
}

// lockCall is a call of the package lock that gives a status.
type lockCall func(context.Context, lock.Scope, lock.Options) (lock.Status, error)

func callLock(ctx context.Context, run *runner, call lockCall) (lock.Status, error) {
	scope, err := lockScope(ctx, run)
	if err != nil {
		return lock.Status{}, err
	}
	return call(ctx, scope, lock.Options{Notify: run.out.Notify})
}

func lockScope(ctx context.Context, run *runner) (lock.Scope, error) {
	scope, err := lock.ScopeAt(ctx, "")
	scope.Feature = cmp.Or(run.feature, scope.Feature)
	return scope, err
}
