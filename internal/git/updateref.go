package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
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
// refs moved or locked. It moves nothing until we say "commit", and gives up
// when its input ends, as it does if we are killed.
type Transaction struct {
	repo *Repo
	cmd  *Cmd
	in   io.WriteCloser
	out  *bufio.Reader
}

// BeginTransaction starts git, which then waits. The reason goes in the reflogs.
func (r *Repo) BeginTransaction(ctx context.Context, reason string) (*Transaction, error) {
	cmd := r.updateRefCommand(ctx, reason)
	in, out, err := cmd.startWithPipes()
	if err != nil {
		return nil, err
	}
	return &Transaction{r, cmd, in, bufio.NewReader(out)}, nil
}

// reftableWait is how many milliseconds git keeps trying for a reftable, which has
// one lock for all refs. Its own 100 are too few for many work trees at once.
const reftableWait = "10000"

func (r *Repo) updateRefCommand(ctx context.Context, reason string, options ...string) *Cmd {
	wait := "reftable.lockTimeout=" + cmp.Or(r.Config.Get("reftable.lockTimeout"), reftableWait)
	args := append([]string{"-c", wait, "update-ref", "-m", reason, "--stdin", "-z"}, options...)
	cmd := r.Command(context.WithoutCancel(ctx), args...)
	shield(cmd.Cmd)
	return cmd
}

// Commit locks the refs, checks their old values, asks proceed, and moves them.
// If the current branch is among them, ORIG_HEAD gets its old tip, as in a rebase.
func (t *Transaction) Commit(ctx context.Context, updates []RefUpdate, proceed func() error) error {
	t.repo.makeOwnRefDirs(updates)
	if !t.ask(request(updates)+t.origHead(updates), "prepare") {
		return t.whyRefused(ctx, updates, t.finish())
	}
	if err := cmp.Or(ctx.Err(), proceed()); err != nil {
		t.Abandon()
		return err
	}
	if !t.ask("", "commit") {
		return t.rollBack(context.WithoutCancel(ctx), updates, t.finish())
	}
	return nil
}

func request(updates []RefUpdate) string {
	var b strings.Builder
	b.WriteString("start\x00")
	for _, u := range updates {
		absent := object.ID(strings.Repeat("0", len(cmp.Or(u.Old, u.New))))
		fmt.Fprintf(&b, "update %s\x00%s\x00%s\x00", u.Name, cmp.Or(u.New, absent), cmp.Or(u.Old, absent))
	}
	return b.String()
}

func (t *Transaction) origHead(updates []RefUpdate) string {
	for _, u := range updates {
		if u.Name == BranchPrefix+t.repo.Branch && u.Old != "" {
			return "option no-deref\x00update ORIG_HEAD\x00" + string(u.Old) + "\x00\x00"
		}
	}
	return ""
}

// rollBack puts back the refs that a failed commit did move. Git moves ref files one
// by one, and stops where it is if it cannot write a reflog, as on a full disk.
func (t *Transaction) rollBack(ctx context.Context, updates []RefUpdate, cause error) error {
	refs, err := t.repo.Refs(ctx)
	var back []RefUpdate
	for _, u := range updates {
		if refs[u.Name].ID == u.New {
			back = append(back, RefUpdate{u.Name, u.New, u.Old})
		}
	}
	if err == nil && len(back) == len(updates) {
		return nil
	}
	if err == nil && len(back) > 0 {
		err = t.repo.updateRefs(ctx, request(back)+"commit\x00")
	}
	if err != nil {
		return failure.Failed.Errorf("%w: %w", ErrMidCommit, cause).
			Next("some may have moved; mend that, then put them back with", advice.Zerg("undo"))
	}
	return cannotMove(cause)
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

// Abandon ends git, and must be called. It takes nothing back that Commit has done.
func (t *Transaction) Abandon() { _ = t.finish() }

func (t *Transaction) finish() error {
	_ = t.in.Close()
	return t.cmd.Wait()
}

func (t *Transaction) whyRefused(ctx context.Context, updates []RefUpdate, cause error) error {
	if refs, err := t.repo.Refs(ctx); err == nil {
		for _, u := range updates {
			if refs[u.Name].ID != u.Old {
				return failure.Moved.Errorf("%s moved while git-zerg was working",
					strings.TrimPrefix(u.Name, BranchPrefix)).
					Hint("run the command again")
			}
		}
	}
	return cannotMove(cause)
}

func cannotMove(cause error) error {
	return failure.Failed.Errorf("cannot move the refs: %w", cause).
		Hint("check the free space, and remove a .lock file that git names if no other git is running; " +
			"then run the command again")
}

// UpdateRefs makes some updates of our own refs, all or none.
func (r *Repo) UpdateRefs(ctx context.Context, updates []RefUpdate) error {
	if len(updates) == 0 {
		return nil
	}
	return r.updateRefCommand(ctx, "zerg").Input(request(updates) + "commit\x00").Run()
}

// DeleteRefs removes refs, whatever they hold.
func (r *Repo) DeleteRefs(ctx context.Context, names []string) error {
	return r.updateRefs(ctx, "delete "+strings.Join(names, "\x00\x00delete ")+"\x00\x00")
}

const takeBackReason = "zerg: take back a failed update"

func (r *Repo) updateRefs(ctx context.Context, input string) error {
	return r.updateRefCommand(ctx, takeBackReason).Input(input).Run()
}

// SetRef points a ref at a commit, whatever it held.
func (r *Repo) SetRef(ctx context.Context, name string, id object.ID) error {
	return r.updateRefCommand(ctx, "zerg").Input("update " + name + "\x00" + string(id) + "\x00\x00").Run()
}

// SetDefaultBranch records a remote's default branch, as a clone would.
func (r *Repo) SetDefaultBranch(ctx context.Context, remote, branch string) error {
	prefix := RemotePrefix + remote + "/"
	_, err := r.Output(ctx, "symbolic-ref", prefix+"HEAD", prefix+branch)
	return err
}
