package prengine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/shell"
)

// server is what the forge knows about the branch.
type server struct {
	*forge.Client
	repo forge.Repo
	head forge.Head
	pull *forge.Pull // nil until there is one
}

// connect finds the repository and the branch's open pull request. It only reads.
func (j *job) connect(ctx context.Context) (*server, error) {
	client, err := j.newClient(ctx)
	if err != nil {
		return nil, err
	}
	j.progress("Looking for an open pull request")
	s := &server{Client: client}
	if s.repo, err = s.Repo(ctx, j.route.Repo.Name); err != nil {
		return nil, err
	}
	s.head = forge.Head{Repo: s.repo.Name, Branch: j.remoteBranch(j.base.Branch, s.repo.DefaultBranch)}
	if j.route.IsFork() {
		// The fork may have been renamed; a token need not be able to see it.
		fork, _ := s.Repo(ctx, j.route.HeadRepo)
		s.head.Repo = cmp.Or(fork.Name, j.route.HeadRepo)
	}
	j.result.Repo, j.result.HeadRepo, j.result.Head = s.repo.Name.String(), s.head.Repo.String(), s.head.Branch

	return s, j.findPull(ctx, s)
}

func (j *job) findPull(ctx context.Context, s *server) error {
	pulls, err := s.FindPulls(ctx, s.repo.Name, s.head)
	if err != nil {
		return err
	}
	if s.pull, err = choosePull(pulls, j.base.Branch); s.pull != nil {
		j.result.Number, j.result.URL = s.pull.Number, s.pull.URL
	}
	return err
}

func (j *job) newClient(ctx context.Context) (*forge.Client, error) {
	var timeout time.Duration
	if value := j.repo.Config.Setting("timeout"); value != "" {
		if timeout, _ = time.ParseDuration(value); timeout <= 0 {
			return nil, failure.Usage.Errorf("zerg.timeout (or ZERG_TIMEOUT) is %q, which is not a duration", value).Hint("write it as 30s or 2m")
		}
	}
	api, err := j.route.API()
	if err != nil {
		return nil, err
	}
	var token forge.Token
	if j.opts.Token != "" {
		token, err = forge.NewToken(j.opts.Token, "the caller")
	} else {
		token, err = forge.FindToken(ctx, api)
	}
	if err != nil {
		return nil, err
	}
	return forge.NewClient(api, token, forge.Options{Timeout: timeout, Notify: j.note}), nil
}

// choosePull picks among a branch's open pull requests, one for each base.
func choosePull(pulls []*forge.Pull, base string) (*forge.Pull, error) {
	if i := slices.IndexFunc(pulls, func(p *forge.Pull) bool { return p.Base == base }); i >= 0 {
		return pulls[i], nil
	}
	if len(pulls) > 1 {
		return nil, failure.Usage.Errorf("the branch has %d open pull requests, and none is into %s", len(pulls), base).
			Hint("name the base of the one to update, such as --base %s", shell.Quote(pulls[0].Base))
	}
	return cmp.Or(pulls...), nil
}

// settleBase lets the server correct a base that was only assumed: an open pull
// request keeps the base that it has, and a new one goes to the default branch.
func (j *job) settleBase(ctx context.Context, s *server) error {
	want := j.base.Branch
	switch {
	case s.pull != nil && j.opts.Base == "":
		want = s.pull.Base
	case j.namedBase() == "":
		want = cmp.Or(s.repo.DefaultBranch, want)
	}
	if want != j.base.Branch {
		if err := j.switchBase(ctx, want); err != nil {
			return fmt.Errorf("on the server, the base is %s: %w", want, err)
		}
	}
	switch {
	case j.base.Branch == "":
		return failure.Usage.Errorf("the base of a pull request must be a branch, and %q is not one", j.base.Name).Hint("name one with --base BRANCH")
	case j.base.Branch == s.head.Branch && s.head.Repo.Equal(s.repo.Name):
		return failure.Usage.Errorf("%s is the base branch, and cannot be merged into itself", s.head.Branch).
			Hint("move your commits to a new branch with `git switch -c NAME`")
	}
	return nil
}

// switchBase composes the text again, on a base that this clone may lack.
func (j *job) switchBase(ctx context.Context, base string) (err error) {
	if j.opts.FetchBase != nil {
		if err := j.opts.FetchBase(ctx, base); err != nil {
			return err
		}
		if j.refs, err = j.repo.Refs(ctx); err != nil {
			return err
		}
	}
	return j.composeOn(ctx, base)
}
