package txn

import (
	"cmp"
	"context"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn/stored"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/git/scratch"
	"github.com/git-zerg/git-zerg/internal/rewrite/merge"
)

// Read returns a transaction that only reads. It takes no lock, and works on a detached HEAD. Close it.
func Read(ctx context.Context, dir string) (*Txn, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	t := newTxn(repo, NewUser(Caller{DryRun: true}), "")
	if err := openStore(ctx, t, false); err != nil {
		t.Close()
		return nil, err
	}
	t.Tip = t.Refs[git.BranchPrefix+repo.Branch].ID
	return t, nil
}

// Hold locks the branch of a stored operation, wherever HEAD is, to work on its pause. Close it.
func Hold(ctx context.Context, repo *git.Repo, user *User, op *stored.Operation) (*Txn, error) {
	t := newTxn(repo, user, report.Command(op.Command))
	err := lockBranch(ctx, t, op.Branch())
	if err == nil {
		err = openStore(ctx, t, false)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func newTxn(repo *git.Repo, user *User, command report.Command) *Txn {
	return &Txn{
		Repo: repo, Command: command, DryRun: user.caller.DryRun, CatchUp: advice.Zerg("sync"),
		User: user, Locks: &Locks{repo: repo}, Committer: &Committer{},
	}
}

// start locks the current branch's feature and reads the refs, in that order.
func start(ctx context.Context, t *Txn, readsRange bool) (err error) {
	if _, err := t.Repo.CurrentBranch(ctx); err != nil {
		return err
	}
	if err := lockBranch(ctx, t, t.Repo.Branch); err != nil {
		return err
	}
	if err := t.Repo.RefusePaused(t.Locks.feature, t.Repo.Branch); err != nil {
		return err
	}
	if err := openStore(ctx, t, readsRange); err != nil {
		return err
	}
	if !t.DryRun {
		if err := finishInterrupted(ctx, t); err != nil {
			return err
		}
	}
	t.Repo.Config = t.Repo.Config.WithBaseRemote(t.Options.BaseRemote)
	for ref, id := range t.Checkpoint.Seen {
		t.Refs[string(ref)] = git.Ref{ID: id}
	}
	t.Tip, err = t.Refs.Tip(t.Repo.Branch)
	return err
}

func lockBranch(ctx context.Context, t *Txn, branch string) error {
	locks, err := takeLock(ctx, t.Repo, branch, t.lockFirst, t.Command, t.User)
	if err == nil {
		t.Locks, t.Repo = locks, locks.repo
	}
	return err
}

// openStore reads the refs while the git that reads objects starts.
func openStore(ctx context.Context, t *Txn, readsRange bool) (err error) {
	refs := git.Go(func() (git.Refs, error) { return t.Repo.Refs(ctx) })
	t.Space = scratch.New(t.Repo)
	t.Store = odb.New(ctx, t.Repo, t.Space)
	t.Merger = merge.New(t.Repo, t.Store)
	if readsRange {
		t.Lister, err = t.Repo.StartLister(ctx)
	} else {
		err = t.Store.Start()
	}
	if err == nil && !t.DryRun {
		err = t.Space.Journal()
	}
	var refsErr error
	t.Refs, refsErr = refs()
	return cmp.Or(err, refsErr)
}

// Close ends the processes, removes the temporary files and releases the locks.
func (t *Txn) Close() {
	if t.Lister != nil {
		t.Lister.Close()
	}
	if t.refUpdate != nil {
		defer t.refUpdate.Abandon() // it holds no ref by now
	}
	if t.Store != nil {
		t.Store.Close()
	}
	if t.Space != nil {
		if err := t.Space.Close(); err != nil {
			t.User.Notify(codeCleanupFailed.Noticef("%v", err))
		}
	}
	if t.Locks.held != nil {
		if err := t.Locks.held.Release(); err != nil {
			t.User.Notify(codeCleanupFailed.Noticef("%v", err))
		}
	}
}
