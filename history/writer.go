package history

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/commits"
)

// writer returns what makes the new commits, and signs them if that is asked for.
func (s *session) writer(ctx context.Context) (w commits.Writer, err error) {
	w = commits.Writer{Store: s.store, Format: s.repo.Format, Sign: s.signer}
	if w.Committer, err = s.committer(); err != nil {
		return w, err
	}
	signs, err := s.isOn(s.opts.Sign, "commit.gpgSign")
	if !signs || w.Committer == object.Nobody || w.Sign != nil {
		return w, err
	}
	s.progress("", 0, 0) // the signer may ask for a passphrase
	dir, err := s.space.Dir("sign")
	if err == nil {
		s.signer, err = s.repo.NewSigner(ctx, s.opts.SigningKey, w.Committer, dir)
	}
	w.Sign = s.signer
	return w, err
}

// askForCommitter starts the git that names the committer. A dry run needs none.
func (s *session) askForCommitter(ctx context.Context) {
	if !s.opts.DryRun {
		s.committer = git.Go(func() (object.Ident, error) { return s.repo.Committer(ctx) })
	}
}

// nobody is the committer where no commit is written, so that git need not have a name.
func nobody() (object.Ident, error) { return object.Nobody, nil }
