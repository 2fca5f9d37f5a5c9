package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/object"
)

// RefUpdate moves a ref that is expected to be at Old. An empty id is an absent ref.
type RefUpdate struct {
	Name string    `json:"name"`
	Old  object.ID `json:"old"`
	New  object.ID `json:"new"`
}

// ErrMidCommit is wrapped by the one error after which refs may have moved.
var ErrMidCommit = errors.New("git failed while it moved the refs")

// Transaction moves refs all together or not at all.
//
// Its git is out of reach of signals, so that it is never cut short with some
// refs moved or locked. It moves nothing before our last word, and gives up when
// its input ends, as it does if we are killed.
type Transaction struct {
	repo *Repo
	cmd  *Cmd
	in   io.WriteCloser
	out  *bufio.Reader
}

// BeginTransaction starts git, which then waits. The reason goes in the reflogs.
func (r *Repo) BeginTransaction(ctx context.Context, reason string) (*Transaction, error) {
	cmd := r.Command(context.WithoutCancel(ctx), "update-ref", "-m", reason, "--stdin", "-z")
	shield(cmd.Cmd)
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &Transaction{r, cmd, in, bufio.NewReader(out)}, cmd.Start()
}

// Commit locks the refs, checks their old values, asks proceed, and moves them.
func (t *Transaction) Commit(ctx context.Context, updates []RefUpdate, proceed func() error) error {
	var request strings.Builder
	request.WriteString("start\x00")
	for _, u := range updates {
		absent := object.ID(strings.Repeat("0", len(cmp.Or(u.Old, u.New))))
		fmt.Fprintf(&request, "update %s\x00%s\x00%s\x00", u.Name, cmp.Or(u.New, absent), cmp.Or(u.Old, absent))
	}
	if !t.ask(request.String(), "prepare") {
		return t.explain(ctx, updates, t.finish())
	}
	if err := cmp.Or(ctx.Err(), proceed()); err != nil {
		t.Abandon()
		return err
	}
	if !t.ask("", "commit") {
		return failure.Failed.Errorf("%w: %w", ErrMidCommit, t.finish()).Hint("see where they are with: git reflog")
	}
	t.Abandon()
	return nil
}

// ask sends a request that ends in verb, and reports whether git agreed.
func (t *Transaction) ask(request, verb string) bool {
	_, err := io.WriteString(t.in, request+verb+"\x00")
	for line := ""; err == nil; line, err = t.out.ReadString('\n') {
		if line == verb+": ok\n" {
			return true
		}
	}
	return false
}

// Abandon ends git. It does nothing to a transaction that has ended.
func (t *Transaction) Abandon() { _ = t.finish() }

func (t *Transaction) finish() error {
	_ = t.in.Close()
	return t.cmd.Wait()
}

func (t *Transaction) explain(ctx context.Context, updates []RefUpdate, cause error) error {
	if refs, err := t.repo.Refs(ctx); err == nil {
		for _, u := range updates {
			if refs[u.Name].ID != u.Old {
				return failure.Moved.Errorf("%s moved while git-zerg was working", strings.TrimPrefix(u.Name, BranchPrefix)).
					Hint("run the command again")
			}
		}
	}
	return failure.Failed.Errorf("cannot move the refs: %w", cause).
		Hint("if git names a .lock file and no other git is running, remove that file; then run the command again")
}

// DeleteRefs removes refs, whatever they hold.
func (r *Repo) DeleteRefs(ctx context.Context, names []string) error {
	cmd := r.Command(context.WithoutCancel(ctx), "update-ref", "--stdin")
	shield(cmd.Cmd)
	return cmd.Input("delete " + strings.Join(names, "\ndelete ") + "\n").Run()
}

// CheckBranchName fails unless a new branch may have this name.
func (r *Repo) CheckBranchName(ctx context.Context, name string) error {
	out, err := r.Output(ctx, "check-ref-format", "--branch", name)
	if ExitCode(err) > 0 || err == nil && out != name {
		return failure.Usage.Errorf("%q is not a valid branch name", name).Hint("see the rules with: git help check-ref-format")
	}
	return err
}
