package prengine

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// server is a client of the forge, and the repositories that it knows.
type server struct {
	*forge.Client
	repo     forge.Repo // receives the pull requests
	headRepo forge.Name // holds their branches
}

func (srv *server) isFork() bool { return !srv.headRepo.Equal(srv.repo.Name) }

// connect finds the repositories under their present names. It only reads.
func (s *session) connect(ctx context.Context) (*server, error) {
	timeout, err := forge.ParseTimeout(s.repo.Config.Setting("timeout"))
	if err != nil {
		return nil, err
	}
	address, err := s.route.Server()
	if err != nil {
		return nil, err
	}
	client, err := forge.Connect(ctx, address, forge.Options{Token: s.opts.Token, Timeout: timeout, Notify: s.note})
	if err != nil {
		return nil, err
	}
	s.progress("Looking for an open " + s.noun())
	repo, err := client.Repo(ctx, s.route.Repo.Name)
	if err != nil {
		return nil, err
	}
	srv := &server{client, repo, repo.Name}
	s.templates.srv = srv
	if s.route.IsFork() {
		// The fork may have been renamed; a token need not be able to see it.
		fork, _ := client.Repo(ctx, s.route.HeadRepo)
		srv.headRepo = cmp.Or(fork.Name, s.route.HeadRepo)
	}
	return srv, nil
}

// lookup is what the server knows about a branch.
type lookup struct {
	repo   forge.Name
	head   forge.Head
	pull   *forge.Pull // the open one, if any
	merged *forge.Pull // the latest that was merged, if any
	closed *forge.Pull // the latest that was closed without that, if any
	// mergedTip is the last commit that merged took. It is empty if that went
	// into another base than is wanted now, or if this clone lacks the commit.
	mergedTip object.ID
	// landed means that the whole branch has been merged, and nothing is open.
	landed bool
	// leftName is a former name of the branch, which it is no longer pushed under.
	leftName string
}

// lookUp adds the branch's pull requests to a proposal. A branch that was renamed
// keeps its former name on the remote only if it has a pull request under that name.
func (s *session) lookUp(ctx context.Context, srv *server, p proposal) (_ proposal, err error) {
	own := git.RemoteBranch{Name: p.branch}
	if p.remote.Name == srv.repo.DefaultBranch {
		p.remote = own
	}
	if p.lookup, err = s.findPulls(ctx, srv, p.offer); err != nil || !p.remote.Former || p.pull != nil || p.landed {
		return p, err
	}
	before := p.lookup
	p.remote = own
	if p.lookup, err = s.findPulls(ctx, srv, p.offer); p.merged == nil {
		p.merged, p.mergedTip = before.merged, before.mergedTip
	}
	p.leftName, p.closed = before.head.Branch, cmp.Or(p.closed, before.closed)
	return p, err
}

func (s *session) findPulls(ctx context.Context, srv *server, o offer) (l lookup, err error) {
	l = lookup{repo: srv.repo.Name, head: forge.Head{Repo: srv.headRepo, Branch: o.remote.Name}}
	found, err := srv.FindPulls(ctx, l.repo, l.head)
	if err != nil {
		return l, err
	}
	l.merged, l.closed = found.Merged, found.Closed
	if l.pull, err = s.choosePull(found.Open, o.base.Branch); err != nil || l.merged == nil {
		return l, err
	}
	if l.mergedTip, err = s.mergedTip(ctx, o, l.merged); err != nil || l.mergedTip == "" || l.pull != nil {
		return l, err
	}
	l.landed, err = s.repo.Contains(ctx, []object.ID{l.mergedTip}, o.tip)
	return l, err
}

// pullsOf returns the pull requests of another branch than the one that is offered.
func (s *session) pullsOf(ctx context.Context, srv *server, refs git.Refs, branch string) (forge.Found, error) {
	head := forge.Head{Repo: srv.headRepo, Branch: s.repo.RemoteBranch(ctx, refs, s.route.Push.Name, branch).Name}
	return srv.FindPulls(ctx, srv.repo.Name, head)
}

// choosePull picks among a branch's open pull requests, one for each base.
func (s *session) choosePull(pulls []*forge.Pull, base string) (*forge.Pull, error) {
	if i := slices.IndexFunc(pulls, func(p *forge.Pull) bool { return p.Base == base }); i >= 0 {
		return pulls[i], nil
	}
	if len(pulls) > 1 {
		return nil, failure.Usage.Errorf("%s has %d open %ss, and none is into %s", pulls[0].Head.Branch, len(pulls), s.noun(), base).
			Hint("name the base of the one to update, such as --base %s", phrase.Quote(pulls[0].Base))
	}
	return cmp.Or(pulls...), nil
}

// noun is what the forge calls a pull request.
func (s *session) noun() string { return s.route.Dialect.Noun }

// ref is how the forge refers to a pull request, such as "#12".
func (s *session) ref(p *forge.Pull) string { return s.route.Dialect.Ref(p.Number) }
