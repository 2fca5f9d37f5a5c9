package prengine

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// server is what the forge knows about the branch.
type server struct {
	*forge.Client
	repo   forge.Repo
	head   forge.Head
	pull   *forge.Pull // nil until there is one
	merged *forge.Pull // the branch's latest that was merged, if any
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
	pulls, merged, err := s.FindPulls(ctx, s.repo.Name, s.head)
	if err != nil {
		return err
	}
	s.merged = merged
	if s.pull, err = choosePull(pulls, j.base.Branch); s.pull != nil {
		j.result.Number, j.result.URL = s.pull.Number, s.pull.URL
	}
	return err
}

func (j *job) newClient(ctx context.Context) (*forge.Client, error) {
	timeout, err := forge.ParseTimeout(j.repo.Config.Setting("timeout"))
	if err != nil {
		return nil, err
	}
	server, err := j.route.Server()
	if err != nil {
		return nil, err
	}
	return forge.Connect(ctx, server, forge.Options{Token: j.opts.Token, Timeout: timeout, Notify: j.note})
}

// choosePull picks among a branch's open pull requests, one for each base.
func choosePull(pulls []*forge.Pull, base string) (*forge.Pull, error) {
	if i := slices.IndexFunc(pulls, func(p *forge.Pull) bool { return p.Base == base }); i >= 0 {
		return pulls[i], nil
	}
	if len(pulls) > 1 {
		return nil, failure.Usage.Errorf("the branch has %d open pull requests, and none is into %s", len(pulls), base).
			Hint("name the base of the one to update, such as --base %s", phrase.Quote(pulls[0].Base))
	}
	return cmp.Or(pulls...), nil
}
