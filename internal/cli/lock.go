package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/lock"
)

func (a *app) lockCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lock",
		Short: "Inspect, hold or break a feature's lock",
		Long: `One operation at a time works on a feature, across all work trees. The feature
is named by --feature, ZERG_FEATURE, the ZERG orchestrator's files or else the
branch. A crash never leaves it locked. With no subcommand, this shows the status.`,
		Example: `  git zerg lock status
  git zerg lock run -- make release`,
		Args: cobra.NoArgs,
		RunE: a.lockStatus,
	}
	cmd.AddCommand(&cobra.Command{
		Use:     "status",
		Short:   "Say whether the feature is locked, and by whom",
		Example: `  git zerg lock status --feature auth --json`,
		Args:    cobra.NoArgs,
		RunE:    a.lockStatus,
	}, a.lockRunCommand(), &cobra.Command{
		Use:   "break",
		Short: "Remove a lock marker that another program left behind",
		Long: `Remove the feature's marker, whoever wrote it. This is for a marker of ZERG's
whose process has died, or one that cannot be read. It refuses while a git zerg
command holds the lock: that lock ends with its process.`,
		Example: `  git zerg lock break --feature auth`,
		Args:    cobra.NoArgs,
		RunE:    a.lockBreak,
	})
	return cmd
}

type lockJSON struct {
	Locked     bool       `json:"locked"`
	Feature    string     `json:"feature"`
	State      lock.State `json:"state"`
	PID        *int       `json:"pid"`
	AgeSeconds *int       `json:"ageSeconds"`
	Operation  string     `json:"operation,omitempty"`
	Marker     string     `json:"marker"`
}

func newLockJSON(s lock.Status) lockJSON {
	out := lockJSON{Locked: s.Locked, Feature: s.Feature, State: s.State, Operation: s.Operation, Marker: s.Marker}
	if s.PID != 0 {
		out.PID = &s.PID
	}
	if s.State != lock.Free {
		out.AgeSeconds = new(int(s.Age.Seconds()))
	}
	return out
}

func (a *app) lockStatus(cmd *cobra.Command, _ []string) error {
	status, err := a.callLock(cmd.Context(), lock.InspectWith)
	if err != nil {
		return err
	}
	paused, err := history.PauseOn(cmd.Context(), "", status.Feature)
	if err != nil {
		return err
	}
	out := struct {
		lockJSON
		Paused *history.Pause `json:"paused,omitempty"`
	}{newLockJSON(status), paused}
	text := func() []line { return append([]line{{plain(status.String())}}, pauseLines(paused)...) }
	return result(a.printer, out, text, pauseHints(paused)...)
}

func (a *app) lockBreak(cmd *cobra.Command, _ []string) error {
	found, err := a.callLock(cmd.Context(), lock.BreakWith)
	if err != nil {
		return err
	}
	out := struct {
		Broken bool `json:"broken"`
		lockJSON
	}{found.State != lock.Free, newLockJSON(found)}
	return result(a.printer, out, func() []line {
		switch {
		case a.quiet:
			return nil
		case out.Broken:
			return []line{{plain("Removed the " + string(found.State) + " marker " + found.Marker)}}
		}
		return []line{{plain("Nothing to break: " + found.String())}}
	})
}

// lockCall is a call of the package lock that gives a status.
type lockCall func(context.Context, lock.Scope, lock.Options) (lock.Status, error)

func (a *app) callLock(ctx context.Context, call lockCall) (lock.Status, error) {
	scope, err := a.lockScope(ctx)
	if err != nil {
		return lock.Status{}, err
	}
	return call(ctx, scope, lock.Options{Notify: a.notify})
}

func (a *app) lockScope(ctx context.Context) (lock.Scope, error) {
	scope, err := lock.ScopeAt(ctx, "")
	scope.Feature = cmp.Or(a.feature, scope.Feature)
	return scope, err
}
