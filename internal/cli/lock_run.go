package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/lock"
)

// The statuses that shells give, and so scripts expect.
const (
	statusCannotStart = 126
	statusNotFound    = 127
	statusSignalBase  = 128
)

const (
	noticeLockLost advice.Code = "lockLost"
)

func lockRunCommand(run *runner) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags] -- CMD...",
		Short: "Run a command while holding the feature's lock",
		Long: `Run a command while holding the feature's lock, and exit with its status. A
git zerg that the command starts joins the lock instead of waiting for it.
With --json, the command's output goes to stderr.`,
		Example: `  git zerg lock run --wait 5m -- sh -c 'git zerg rewrite && make test && git zerg pr'`,
		RunE:    func(cmd *cobra.Command, args []string) error { return lockRun(cmd.Context(), run, args) },
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func lockRun(ctx context.Context, run *runner, args []string) error {
	if len(args) == 0 {
		return failure.Usage.Errorf("no command to run").
			Next("name one", advice.Zerg("lock", "run", "--").Needing("CMD..."))
	}
	scope, err := lockScope(ctx, run)
	if err != nil {
		return err
	}
	opts := lock.Options{Operation: "lock run " + filepath.Base(args[0]), Wait: run.wait, Notify: run.out.Notify}
	held, err := lock.Acquire(ctx, scope, opts)
	if err != nil {
		return err
	}
	defer func() {
		if err := held.Release(); err != nil {
			run.out.Notify(lock.NoticeNotReleased.Noticef("%v", err))
		}
	}()

	// The lock must outlast the command, so an interrupt is passed on and waited for.
	child := git.UserCommand(context.WithoutCancel(ctx), args[0], args[1:]...)
	child.Env = append(os.Environ(), held.Env()...)
	if run.feature != "" {
		child.Env = append(child.Env, "ZERG_FEATURE="+run.feature)
	}
	child.Stdin, child.Stdout, child.Stderr = run.out.In, run.out.Out, run.out.Err
	if run.out.JSON {
		child.Stdout = run.out.Err
	}
	status, err := supervise(ctx, run.out, child)
	if err != nil {
		return err
	}
	if err := held.Check(); err != nil {
		run.out.Notify(noticeLockLost.Noticef("%v", err))
	}
	out := struct {
		Feature  string `json:"feature"`
		ExitCode int    `json:"exitCode"`
	}{held.Feature(), status}
	return errors.Join(show.Plain(run.out, out), show.ExitStatus(status))
}

// supervise runs child to its end and returns the status that a shell would.
func supervise(ctx context.Context, p *show.Printer, child *exec.Cmd) (int, error) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer close(signals)
	defer signal.Stop(signals)
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	if err := child.Start(); err != nil {
		useShell := advice.Next("no shell reads it; for && or a pipe, use",
			advice.Zerg("lock", "run", "--", "sh", "-c").Needing("COMMAND LINE"))
		p.Complain("cannot run the command: "+err.Error(), useShell)
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return statusNotFound, nil
		}
		return statusCannotStart, nil
	}
	go func() {
		for s := range signals {
			// A terminal has sent Ctrl-C to the child already, and many
			// programs take a second one as an order to skip their clean-up.
			if s != os.Interrupt || !p.OnTerminal() {
				_ = child.Process.Signal(s)
			}
		}
	}()
	if err := child.Wait(); child.ProcessState == nil {
		return 0, err
	}
	if wait, ok := child.ProcessState.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		return statusSignalBase + int(wait.Signal()), nil
	}
	return child.ProcessState.ExitCode(), nil
}
