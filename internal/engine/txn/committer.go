package txn

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
)

// Committer is who makes the new commits. Until it is asked for it is [object.Nobody], who
// signs nothing, so that an operation which writes no commit works where git has no name.
type Committer struct {
	unlike []object.Ident
	ident  func() (object.Ident, error)
	signer git.Signer
	hasKey func() bool
}

// Ident waits for the committer's name.
func (c *Committer) Ident() (object.Ident, error) {
	if c.ident == nil {
		return object.Nobody, nil
	}
	ident, err := c.ident()
	for err == nil && slices.Contains(c.unlike, ident) {
		when := ident.Time()
		ident = object.Ident(fmt.Sprintf("%s %d %s", ident.Person(), when.Unix()+1, when.Format("-0700")))
	}
	return ident, err
}

// DifferFrom makes sure that a commit which is written again gets a new id, even within the same second.
func (c *Committer) DifferFrom(old object.Ident) { c.unlike = append(c.unlike, old) }

// Dismiss is for an operation that has asked, and turns out to write no commit.
func (c *Committer) Dismiss() { c.ident = nil }

// AskForCommitter starts the git that names the committer. A dry run needs none.
func (t *Txn) AskForCommitter(ctx context.Context) {
	if repo := t.Repo; !t.DryRun {
		t.Committer.ident = git.Go(func() (object.Ident, error) { return repo.Committer(ctx) })
	}
}

// Writer returns what makes the new commits. It signs all of them if that is asked for,
// and otherwise those that had a signature, where a key is set up.
func (t *Txn) Writer(ctx context.Context) (w commits.Writer, err error) {
	w = commits.Writer{Store: t.Store, Format: t.Repo.Format}
	if w.Committer, err = t.Committer.Ident(); err != nil {
		return w, err
	}
	signs, err := t.Options.Sign.IsOn(t.Repo.Config, "commit.gpgSign")
	switch committer := w.Committer; {
	case err != nil, committer == object.Nobody:
	case signs:
		w.Sign, err = signer(ctx, t, committer)
	default:
		w.SignAgain = func() (git.Signer, error) {
			if !signsAgain(ctx, t) {
				return nil, nil
			}
			return signer(ctx, t, committer)
		}
	}
	return w, err
}

// signsAgain reports whether a commit that had a signature gets a new one, though none was asked for.
func signsAgain(ctx context.Context, t *Txn) bool {
	if t.Committer.hasKey == nil {
		t.Committer.hasKey = sync.OnceValue(func() bool { return t.Repo.HasSigningKey(ctx) })
	}
	return t.Options.Sign != request.Off && t.Committer.hasKey()
}

func signer(ctx context.Context, t *Txn, committer object.Ident) (git.Signer, error) {
	if t.Committer.signer != nil {
		return t.Committer.signer, nil
	}
	t.User.LendTerminal() // the signer may ask for a passphrase
	dir, err := t.Space.Dir("sign")
	if err == nil {
		t.Committer.signer, err = t.Repo.NewSigner(ctx, t.Options.SigningKey, committer, dir)
	}
	return t.Committer.signer, err
}
