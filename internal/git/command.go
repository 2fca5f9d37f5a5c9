package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// Cmd is one run of git, or of a program run on git's behalf. It ends when its
// context does and, on Linux, when this process does.
type Cmd struct {
	*exec.Cmd
	ctx    context.Context
	name   string
	stderr bytes.Buffer
}

// Error is a command that ran and failed.
type Error struct {
	Command  string // such as "git push"
	ExitCode int
	Stderr   string
}

func (e *Error) Error() string {
	if e.Stderr == "" && e.ExitCode < 0 {
		return e.Command + ": ended by a signal"
	}
	if e.Stderr == "" {
		return fmt.Sprintf("%s: exit status %d", e.Command, e.ExitCode)
	}
	return e.Command + ": " + strings.TrimPrefix(e.Stderr, "fatal: ")
}

// ExitCode returns the status of the failed command in err, or -1.
func ExitCode(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.ExitCode
	}
	return -1
}

type traceKey struct{}

// WithTrace returns a context under which every command line is given to trace,
// possibly from several goroutines.
func WithTrace(ctx context.Context, trace func(line string)) context.Context {
	return context.WithValue(ctx, traceKey{}, trace)
}

var findGit = sync.OnceValues(func() (string, error) { return exec.LookPath("git") })

// Command prepares git to run at the top of the work tree.
func (r *Repo) Command(ctx context.Context, args ...string) *Cmd {
	path, err := findGit()
	c := r.Program(ctx, path, args...)
	if err != nil {
		c.Err = failure.Failed.Errorf("git is not on PATH").Hint("install git 2.38 or later")
	}
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}
	c.name = "git " + args[0]
	// Replace refs would show us commits other than those that are stored and pushed.
	c.Env = append(c.Env, "GIT_NO_REPLACE_OBJECTS=1")
	return c
}

// Program prepares another program to run as git would run it for this repository.
func (r *Repo) Program(ctx context.Context, name string, args ...string) *Cmd {
	c := &Cmd{Cmd: exec.CommandContext(ctx, name, args...), ctx: ctx, name: name}
	c.Dir, c.Env, c.Stderr = r.dir, slices.Clip(r.env), &c.stderr
	c.WaitDelay = 2 * time.Second
	tieToParent(c.Cmd, r.ownSession)
	if trace, ok := ctx.Value(traceKey{}).(func(string)); ok {
		trace(HideCredentials(strings.Join(c.Args, " ")))
	}
	return c
}

// UserCommand prepares a command of the user's, which runs where we were started.
// Like git, it is traced and, on Linux, ends when this process does.
func UserCommand(ctx context.Context, name string, args ...string) *exec.Cmd {
	return (&Repo{}).Program(ctx, name, args...).Cmd
}

// InOwnSession returns the repository with commands that a kill -9 of our process
// group cannot cut short while they hold a lock file that all work trees share.
// They have no terminal, so a partial clone, which may have to ask for a
// password, goes without.
func (r *Repo) InOwnSession() *Repo {
	with := r.WithEnv("GIT_LFS_SKIP_SMUDGE=1")
	with.ownSession = !slices.ContainsFunc(r.Config.Subsections("remote"), func(name string) bool {
		return r.Config.Get("remote."+name+".promisor") != ""
	})
	return with
}

// Output runs git and returns what it printed, less the last newline.
func (r *Repo) Output(ctx context.Context, args ...string) (string, error) {
	return r.Command(ctx, args...).Output()
}

// Input gives the command text on its standard input.
func (c *Cmd) Input(text string) *Cmd {
	c.Stdin = strings.NewReader(text)
	return c
}

// Output runs the command and returns what it printed, less the last newline,
// even if it failed.
func (c *Cmd) Output() (string, error) {
	var out strings.Builder
	c.Stdout = &out
	err := c.Run()
	return strings.TrimSuffix(out.String(), "\n"), err
}

// Run runs the command to its end.
func (c *Cmd) Run() error {
	if err := c.Start(); err != nil {
		return err
	}
	return c.Wait()
}

// Start starts the command.
func (c *Cmd) Start() error { return c.wrapError(c.Cmd.Start()) }

// startWithPipes starts the command with pipes to its input and from its output.
func (c *Cmd) startWithPipes() (in io.WriteCloser, out io.Reader, err error) {
	if in, err = c.StdinPipe(); err == nil {
		out, err = c.StdoutPipe()
	}
	if err == nil {
		err = c.Start()
	}
	return in, out, err
}

// Wait waits for a started command.
func (c *Cmd) Wait() error {
	if c.Process != nil && c.ProcessState == nil { // its id is still its own
		awaitExit(c.Process)
	}
	return c.wrapError(c.Cmd.Wait())
}

func (c *Cmd) wrapError(err error) error {
	// A hook may leave a daemon behind that holds our pipes open.
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	exit, ended := errors.AsType[*exec.ExitError](err)
	if ended && (!exit.Exited() || exit.ExitCode() > 128) {
		// Ctrl-C goes to the whole process group, and a child may die of it before we hear.
		select {
		case <-c.ctx.Done():
		case <-time.After(250 * time.Millisecond):
		}
	}
	if c.ctx.Err() != nil {
		return c.ctx.Err()
	}
	if ended {
		return &Error{c.name, exit.ExitCode(), strings.TrimSpace(c.stderr.String())}
	}
	return fmt.Errorf("run %s: %w", c.name, err)
}
