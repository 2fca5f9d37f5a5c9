package gitea

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-zerg/git-zerg/internal/forge"
)

func (a *adapter) pull(repo forge.Name, r *sdk.PullRequest) *forge.Pull {
	r = cmp.Or(r, &sdk.PullRequest{})
	base, head := cmp.Or(r.Base, &sdk.PRBranchInfo{}), cmp.Or(r.Head, &sdk.PRBranchInfo{})
	p := &forge.Pull{
		Repo: repo, Number: int(r.Index), URL: r.HTMLURL, Title: r.Title, Body: forge.ReceivedBody(r.Body),
		Base: base.Ref, Head: forge.Head{Repo: nameOf(head.Repository), Branch: branchOf(head)}, Tip: head.Sha,
		Draft: r.Draft, Author: login(r.Poster),
		Labels: labelNames(r.Labels), Assignees: logins(r.Assignees), Reviewers: logins(r.RequestedReviewers),
	}
	if p.Draft {
		p.Title, _ = a.dialect.CutDraft(p.Title)
	}
	if r.HasMerged {
		p.State = forge.Merged
	} else if r.State == sdk.StateClosed {
		p.State = forge.Closed
	}
	return p
}

// branchOf goes by the label once the branch is deleted, as the ref is then refs/pull/N/head.
func branchOf(head *sdk.PRBranchInfo) string {
	if strings.HasPrefix(head.Ref, "refs/pull/") {
		return head.Name[strings.IndexByte(head.Name, ':')+1:]
	}
	return head.Ref
}

func qualified(head forge.Head, repo forge.Name) string {
	if head.Repo.Equal(repo) {
		return head.Branch
	}
	return head.Repo.Owner() + ":" + head.Branch
}

// settled is how long after a change Gitea may still be looking for conflicts.
const settled = 15 * time.Second

// Mergeability asks again before it believes in a conflict: a pull request that has
// been idle is unchecked, and only reading it starts the check.
func (a *adapter) Mergeability(ctx context.Context, p *forge.Pull) (forge.Mergeability, string, error) {
	m, tip, err := a.mergeability(ctx, p)
	for _, pause := range []time.Duration{500 * time.Millisecond, 1500 * time.Millisecond} {
		if m != forge.Conflicts {
			break
		}
		if err := a.sleep(ctx, pause); err != nil {
			return forge.Unknown, "", err
		}
		m, tip, err = a.mergeability(ctx, p)
	}
	return m, tip, err
}

// mergeability works round Gitea's one flag, which is also off for a draft and while
// the server is still checking. A branch that has the base's tip cannot conflict.
func (a *adapter) mergeability(ctx context.Context, p *forge.Pull) (forge.Mergeability, string, error) {
	r, resp, err := a.api(ctx).GetPullRequest(p.Repo.Owner(), p.Repo.Repo(), int64(p.Number))
	switch {
	case err != nil || r.Base == nil || r.Head == nil || r.MergeBase == "":
		return forge.Unknown, "", err
	case r.MergeBase == r.Base.Sha:
		return forge.Clean, r.Head.Sha, nil
	case r.Mergeable || r.Draft || r.Updated == nil || serverTime(resp).Sub(*r.Updated) < settled:
		return forge.Behind, r.Head.Sha, nil
	}
	return forge.Conflicts, r.Head.Sha, nil
}

// serverTime returns the zero time if the reply does not tell.
func serverTime(resp *sdk.Response) time.Time {
	now, _ := http.ParseTime(resp.Header.Get("Date"))
	return now
}

// CreatePull names no reviewers: a bad one gives an error after the pull request was made.
func (a *adapter) CreatePull(ctx context.Context, n forge.NewPull) (*forge.Pull, error) {
	r, _, err := a.api(ctx).CreatePullRequest(n.Repo.Owner(), n.Repo.Repo(), sdk.CreatePullRequestOption{
		Base: n.Base, Head: qualified(n.Head, n.Repo),
		Title: a.dialect.StoredTitle(n.Title.String(), n.Draft), Body: n.Body.String(),
	})
	return a.pull(n.Repo, r), ifNotFound(err,
		"the server lacks the branch or its base; push it (leave out --no-push), or name another base with --base")
}

// ifNotFound gives a 404, which says no more than "not found", the fix that fits the request.
func ifNotFound(err error, fix string) error {
	if e, ok := errors.AsType[*forge.RequestError](err); ok && e.Reason == forge.NotFound {
		e.Fixes = []string{fix}
	}
	return err
}

func (a *adapter) EditPull(ctx context.Context, p *forge.Pull, e forge.Edit) error {
	in := sdk.EditPullRequestOption{Base: e.Base}
	if e.Title != nil {
		in.Title = a.dialect.StoredTitle(e.Title.String(), p.Draft)
	}
	if e.Body != nil {
		in.Body = new(e.Body.String())
	}
	if e.Close {
		in.State = new(sdk.StateClosed)
	}
	_, err := a.edit(ctx, p, in)
	return err
}

func (a *adapter) SetDraft(ctx context.Context, p *forge.Pull, draft bool) error {
	now, err := a.edit(ctx, p, sdk.EditPullRequestOption{Title: a.dialect.StoredTitle(p.Title, draft)})
	if err == nil && now.Draft != draft {
		return &forge.RequestError{
			Message: "the server marks drafts by prefixes of its own",
			Fixes:   []string{"change the title's prefix at " + p.URL},
		}
	}
	return err
}

func (a *adapter) edit(ctx context.Context, p *forge.Pull, in sdk.EditPullRequestOption) (*forge.Pull, error) {
	r, _, err := a.api(ctx).EditPullRequest(p.Repo.Owner(), p.Repo.Repo(), int64(p.Number), in)
	return a.pull(p.Repo, r), err
}
