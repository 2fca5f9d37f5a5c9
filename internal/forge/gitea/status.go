package gitea

import (
	"cmp"
	"context"
	"slices"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// Statuses lists the pull requests once for all branches, as the server cannot filter by head.
func (a *adapter) Statuses(
	ctx context.Context,
	name, headName forge.Name,
	branches []string,
) ([]forge.BranchStatus, error) {
	repo, err := a.repo(ctx, name)
	if err != nil {
		return nil, err
	}
	name = nameOf(repo)
	if fork, err := a.repo(ctx, headName); err == nil { // a token need not be able to see it
		headName = nameOf(fork)
	}
	pulls, err := a.recentAndOpen(ctx, name)
	if err != nil {
		return nil, err
	}
	return forge.OverlapEach(ctx, branches, func(ctx context.Context, branch string) (b forge.BranchStatus, err error) {
		b.Found = forge.Filter{Head: forge.Head{Repo: headName, Branch: branch}}.Sort(pulls)
		if b.Merged != nil {
			merged := *b.Merged
			if merged.Tip, err = a.mergedTip(ctx, &merged); err != nil {
				return b, err
			}
			b.Merged = &merged
		}
		b.Statuses, err = forge.OverlapEach(ctx, b.Open, a.Status)
		return b, err
	})
}

// recentAndOpen returns all open pull requests, and the others that changed last.
func (a *adapter) recentAndOpen(ctx context.Context, repo forge.Name) ([]*forge.Pull, error) {
	recent, next, err := a.listPulls(ctx, pageKey{repo, sdk.StateAll, 1}, forge.Head{})
	if err != nil || next <= 1 {
		return recent, err
	}
	open, err := a.OpenPulls(ctx, repo, forge.Filter{})
	return append(open, slices.DeleteFunc(recent, func(p *forge.Pull) bool { return p.State == forge.Open })...), err
}

// Status reads the pull request itself even after a list: only that starts a check for conflicts that is due.
func (a *adapter) Status(ctx context.Context, p *forge.Pull) (*forge.Status, error) {
	r, resp, err := a.api(ctx).GetPullRequest(p.Repo.Owner(), p.Repo.Repo(), int64(p.Number))
	if err != nil {
		return nil, err
	}
	p = a.pull(p.Repo, r)
	if p.Number == 0 {
		return nil, forge.Garbled("the reply names no pull request")
	}
	s := &forge.Status{Pull: p, MergeCommit: *cmp.Or(r.MergedCommitID, new(""))}
	if p.State == forge.Merged {
		p.Tip, err = a.mergedTip(ctx, p)
	}
	if p.State != forge.Open {
		return s, err
	}

	var (
		base     *sdk.Branch
		statuses []*sdk.Status
		reviews  []*sdk.PullReview
	)
	err = forge.Overlap(ctx,
		func(ctx context.Context) (err error) {
			s.Mergeability, err = a.judge(ctx, p, r, serverTime(resp))
			return err
		},
		func(ctx context.Context) (err error) {
			base, _, err = a.api(ctx).GetRepoBranch(p.Repo.Owner(), p.Repo.Repo(), p.Base)
			return err
		},
		func(ctx context.Context) (err error) {
			statuses, err = a.commitStatuses(ctx, p)
			return err
		},
		func(ctx context.Context) (err error) {
			if reviews, err = a.allReviews(ctx, p); err != nil {
				return err
			}
			threads, err := a.threadsOf(ctx, p, reviews)
			threads = slices.DeleteFunc(threads, func(t forge.Thread) bool { return t.Resolved })
			s.OpenThreads = new(len(threads))
			for _, t := range threads {
				if t.Comments[len(t.Comments)-1].Author == p.Author {
					s.AnsweredThreads++
				}
			}
			return err
		})
	if err != nil {
		return nil, err
	}
	if base.Commit != nil {
		s.BaseTip = base.Commit.ID
	}
	s.Checks = checksOf(statuses, base, p.URL)
	s.Review, s.Objections = reviewOf(reviews, base.RequiredApprovals)
	return s, nil
}

// judge reads Gitea's one flag, which is also off for a draft and while the server is checking.
func (a *adapter) judge(
	ctx context.Context,
	p *forge.Pull,
	r *sdk.PullRequest,
	now time.Time,
) (forge.Mergeability, error) {
	switch {
	case r.Mergeable || r.Base != nil && r.MergeBase == r.Base.Sha:
		return forge.Clean, nil
	case r.Draft || r.Updated == nil || now.Sub(*r.Updated) < settled:
		return forge.Unknown, nil
	}
	m, _, err := a.Mergeability(ctx, p)
	if m == forge.Behind { // a rule against that is hidden from all but admins
		m = forge.Clean
	}
	return m, err
}

// allReviews includes the one that the user has begun, oldest first.
func (a *adapter) allReviews(ctx context.Context, p *forge.Pull) ([]*sdk.PullReview, error) {
	reviews, err := forge.AllPages(func(number int) ([]*sdk.PullReview, int, error) {
		opts := sdk.ListPullReviewsOptions{ListOptions: page(number)}
		reviews, resp, err := a.api(ctx).ListPullReviews(p.Repo.Owner(), p.Repo.Repo(), int64(p.Number), opts)
		return reviews, nextByCount(resp, number, len(reviews)), err
	})
	return slices.DeleteFunc(reviews, func(r *sdk.PullReview) bool { return r == nil }), err
}

// reviewOf goes by each user's last verdict, as Gitea has no decision. A later comment does not end one.
func reviewOf(reviews []*sdk.PullReview, required int64) (state forge.ReviewState, objections []forge.Comment) {
	var approvals int64
	decided := map[string]bool{}
	for _, r := range slices.Backward(reviews) {
		author := login(r.Reviewer)
		if r.State != sdk.ReviewStateApproved && r.State != sdk.ReviewStateRequestChanges || decided[author] {
			continue
		}
		decided[author] = true
		switch {
		case !r.Official || r.Dismissed:
		case r.State == sdk.ReviewStateApproved:
			approvals++
		default:
			objections = append(objections, forge.Comment{Author: author, Body: r.Body, Reviewed: r.CommitID})
		}
	}
	switch {
	case len(objections) > 0:
		return forge.ReviewChangesRequested, objections
	case approvals < required:
		return forge.ReviewRequired, nil
	case approvals > 0:
		return forge.ReviewApproved, nil
	}
	return forge.ReviewNone, nil
}
