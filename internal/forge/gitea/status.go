package gitea

import (
	"cmp"
	"context"
	"slices"
	"sync"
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
			if forge.ReasonOf(err) == forge.NotFound { // the children of a deleted branch move some seconds later
				base, s.Rule, err = &sdk.Branch{}, "its base is gone", nil
			}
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
				if t.EndsWith(p.Author) {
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
	} else if s.Rule != "" {
		s.Mergeability = forge.Unknown
	}
	s.Checks = checksOf(statuses, base, p.URL)
	s.Objections, err = a.objections(ctx, p, reviews)
	s.Review, s.WantsApproval = reviewOf(reviews, s.Objections, base.RequiredApprovals), base.RequiredApprovals > 0
	return s, err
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

func isVerdict(r *sdk.PullReview) bool {
	return r.State == sdk.ReviewStateApproved || r.State == sdk.ReviewStateRequestChanges
}

// standing returns the reviews in a state that are their authors' last verdicts. A later comment does not end one.
func standing(reviews []*sdk.PullReview, state sdk.ReviewStateType) (found []*sdk.PullReview) {
	decided := map[string]bool{}
	for _, r := range slices.Backward(reviews) {
		if author := login(r.Reviewer); isVerdict(r) && !decided[author] {
			if decided[author] = true; r.State == state && !r.Dismissed {
				found = append(found, r)
			}
		}
	}
	return found
}

// objections leaves out those of passers-by. Whether a review is official does not tell: asking its
// author for another takes that mark away for good, and the author of a pull request can do so.
func (a *adapter) objections(
	ctx context.Context, p *forge.Pull, reviews []*sdk.PullReview,
) (objections []forge.Comment, _ error) {
	writers := sync.OnceValues(func() ([]*sdk.User, error) {
		users, _, err := a.api(ctx).GetAssignees(p.Repo.Owner(), p.Repo.Repo())
		return users, err
	})
	for _, r := range standing(reviews, sdk.ReviewStateRequestChanges) {
		author := login(r.Reviewer)
		counts := slices.ContainsFunc(reviews, func(other *sdk.PullReview) bool {
			return other.Official && login(other.Reviewer) == author
		})
		if !counts {
			users, err := writers()
			if forge.UnlessHidden(err) != nil {
				return nil, err
			}
			counts = err != nil || slices.ContainsFunc(users, func(u *sdk.User) bool { return login(u) == author })
		}
		if counts {
			objections = append(objections, forge.Comment{Author: author, Body: r.Body, Reviewed: r.CommitID})
		}
	}
	return objections, nil
}

// reviewOf sums up the verdicts, as Gitea has no decision.
func reviewOf(reviews []*sdk.PullReview, objections []forge.Comment, required int64) forge.ReviewState {
	isUnofficial := func(r *sdk.PullReview) bool { return !r.Official }
	switch approvals := slices.DeleteFunc(standing(reviews, sdk.ReviewStateApproved), isUnofficial); {
	case len(objections) > 0:
		return forge.ReviewChangesRequested
	case int64(len(approvals)) < required:
		return forge.ReviewRequired
	case len(approvals) > 0:
		return forge.ReviewApproved
	}
	return forge.ReviewNone
}
