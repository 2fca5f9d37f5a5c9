package action

import (
	"context"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// The one remote that actions/checkout sets up.
const (
	remote         = "origin"
	trackingPrefix = git.RemotePrefix + remote + "/"
)

// defaultBranch finds the remote's default branch and records it as origin/HEAD.
// The engines then see a default, and not a base that the user asked for.
func defaultBranch(ctx context.Context, repo *git.Repo, e event) (string, error) {
	name := e.Repository.DefaultBranch
	if name == "" {
		out, err := repo.Output(ctx, "ls-remote", "--symref", remote, "HEAD")
		if err != nil {
			return "", fetchError("the name of the default branch", err)
		}
		target, _, _ := strings.Cut(out, "\t")
		var found bool
		if name, found = strings.CutPrefix(target, "ref: "+git.BranchPrefix); !found {
			return "", nil // the engines try main and master
		}
	}
	_, err := repo.Output(ctx, "symbolic-ref", trackingPrefix+"HEAD", trackingPrefix+name)
	return name, err
}

// FetchBase fetches the named base and the history of HEAD back to it.
func (c *Checkout) FetchBase(ctx context.Context, name string) error {
	repo := c.repo
	if repo == nil {
		return nil
	}
	refs, err := repo.Refs(ctx)
	if err != nil {
		return err
	}
	fetchErr := fetchBranch(ctx, repo, refs, strings.TrimPrefix(strings.TrimPrefix(name, git.BranchPrefix), remote+"/"))
	if refs, err = repo.Refs(ctx); err != nil {
		return err
	}
	base, err := repo.ResolveBase(ctx, refs, name)
	switch {
	case err == nil:
		// A full checkout needs neither the network nor credentials.
		return deepen(ctx, repo, base)
	case fetchErr != nil:
		return fetchErr
	}
	return failure.WithHint(err, "in a workflow, a base that is not a branch of origin needs `fetch-depth: 0` on actions/checkout")
}

// fetchBranch brings a branch's remote-tracking ref up to date, if the remote has that branch.
func fetchBranch(ctx context.Context, repo *git.Repo, refs git.Refs, branch string) error {
	what, ref := "the base branch "+branch, git.BranchPrefix+branch
	out, err := repo.Output(ctx, "ls-remote", "--heads", remote, ref)
	if err != nil {
		return fetchError(what, err)
	}
	for line := range strings.Lines(out) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if name == ref && object.ID(id) != refs[trackingPrefix+branch].ID {
			return fetchTip(ctx, repo, what, "+"+ref+":"+trackingPrefix+branch)
		}
	}
	return nil
}

func fetchCommit(ctx context.Context, repo *git.Repo, id object.ID) error {
	if have, err := repo.ResolveCommit(ctx, string(id)); have != "" || err != nil {
		return err
	}
	return fetchTip(ctx, repo, "the pull request's head", string(id))
}

// fetchTip keeps a shallow clone shallow, and a full one full.
func fetchTip(ctx context.Context, repo *git.Repo, what, refspec string) error {
	shallow, err := shallowCommits(repo)
	if err != nil {
		return err
	}
	if len(shallow) == 0 {
		return fetch(ctx, repo, what, nil, refspec)
	}
	return fetch(ctx, repo, what, []string{"--depth=1"}, refspec)
}

func fetch(ctx context.Context, repo *git.Repo, what string, flags []string, refspecs ...string) error {
	args := append([]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"}, flags...)
	if err := repo.Command(ctx, append(args, "--stdin", remote)...).Input(strings.Join(refspecs, "\n") + "\n").Run(); err != nil {
		return fetchError(what, err)
	}
	return nil
}

func fetchError(what string, err error) error {
	return failure.Failed.Errorf("cannot fetch %s: %w", what, err).
		Hint("the job needs `contents: read` under `permissions:`; or fetch everything with `fetch-depth: 0` on actions/checkout")
}
