package gitlab

import (
	"context"
	"slices"
	"strings"

	gl "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/git-zerg/git-zerg/internal/forge"
)

func (a *adapter) Statuses(
	ctx context.Context,
	repo, headRepo forge.Name,
	branches []string,
) ([]forge.BranchStatus, error) {
	target, err := a.project(ctx, repo)
	if err != nil {
		return nil, err
	}
	source, err := a.project(ctx, headRepo)
	if err != nil {
		return nil, err
	}
	repo, headRepo = forge.NameOrZero(target.PathWithNamespace), forge.NameOrZero(source.PathWithNamespace)
	lists, err := forge.OverlapEach(
		ctx,
		branches,
		func(ctx context.Context, branch string) ([]*gl.BasicMergeRequest, error) {
			return a.fromBranch(ctx, target, branch)
		},
	)
	if err != nil {
		return nil, err
	}
	var open []*forge.Pull
	statuses := make([]forge.BranchStatus, len(branches))
	for i, list := range lists {
		var pulls []*forge.Pull
		for _, r := range list {
			pulls = append(pulls, a.pull(repo, r))
		}
		statuses[i].Found = forge.Filter{Head: forge.Head{Repo: headRepo, Branch: branches[i]}}.Sort(pulls)
		open = append(open, statuses[i].Open...)
	}
	all, err := a.statuses(ctx, target, open)
	if err != nil {
		return nil, err
	}
	for i := range statuses {
		n := len(statuses[i].Open)
		statuses[i].Statuses, all = all[:n], all[n:]
	}
	return statuses, nil
}

// fromBranch returns all open merge requests from branches of one name, and the newest of the others.
func (a *adapter) fromBranch(ctx context.Context, target *gl.Project, branch string) ([]*gl.BasicMergeRequest, error) {
	list := func(state string, number int) ([]*gl.BasicMergeRequest, int, error) {
		opts := &gl.ListProjectMergeRequestsOptions{ListOptions: page(number), State: &state, SourceBranch: &branch}
		replies, resp, err := a.api.MergeRequests.ListProjectMergeRequests(target.ID, opts, gl.WithContext(ctx))
		return replies, nextPage(resp, number), err
	}
	recent, next, err := list("all", 1)
	if err != nil || next <= 1 {
		return recent, err
	}
	open, err := forge.AllPages(
		func(number int) ([]*gl.BasicMergeRequest, int, error) { return list("opened", number) },
	)
	return append(
		open,
		slices.DeleteFunc(recent, func(r *gl.BasicMergeRequest) bool { return r.State == "opened" })...), err
}

func (a *adapter) Status(ctx context.Context, p *forge.Pull) (*forge.Status, error) {
	target, err := a.project(ctx, p.Repo)
	if err != nil {
		return nil, err
	}
	statuses, err := a.statuses(ctx, target, []*forge.Pull{p})
	if err != nil {
		return nil, err
	}
	return statuses[0], nil
}

func (a *adapter) statuses(ctx context.Context, target *gl.Project, pulls []*forge.Pull) ([]*forge.Status, error) {
	type answer struct {
		request *gl.MergeRequest
		status  *forge.Status
	}
	answers, err := forge.OverlapEach(ctx, pulls, func(ctx context.Context, p *forge.Pull) (got answer, err error) {
		if got.request, err = a.mergeRequest(ctx, target, p.Number); err == nil {
			got.status, err = a.status(ctx, target, got.request)
		}
		return got, err
	})
	if err != nil {
		return nil, err
	}
	statuses := make([]*forge.Status, len(pulls))
	for i, got := range answers {
		got.status.Pull = a.pull(pulls[i].Repo, &got.request.BasicMergeRequest)
		statuses[i] = got.status
	}
	return statuses, nil
}

// status leaves out the Pull, as making that writes to the adapter.
func (a *adapter) status(ctx context.Context, target *gl.Project, r *gl.MergeRequest) (*forge.Status, error) {
	if r.State == "merged" || r.State == "closed" {
		return &forge.Status{MergeCommit: landedAs(r)}, nil
	}
	s := &forge.Status{MustResolve: target.OnlyAllowMergeIfAllDiscussionsAreResolved}
	s.Mergeability, s.Rule = mergeabilityOf(r)
	var discussions []*gl.Discussion
	err := forge.Overlap(ctx,
		func(ctx context.Context) (err error) {
			s.Checks, err = a.checks(ctx, target, r)
			s.ChecksHidden = err != nil
			return forge.UnlessHidden(err)
		},
		func(ctx context.Context) error { return forge.UnlessHidden(a.readReview(ctx, r, s)) },
		func(ctx context.Context) (err error) {
			if discussions, err = a.discussions(ctx, target.ID, r.IID); err == nil {
				threads := threadsIn(discussions, r.SHA)
				s.OpenThreads = new(len(slices.DeleteFunc(threads, func(t forge.Thread) bool { return t.Resolved })))
			}
			return forge.UnlessHidden(err)
		},
		func(ctx context.Context) error {
			if !target.MergeTrainsEnabled {
				return nil
			}
			car, _, err := a.api.MergeTrains.GetMergeRequestOnAMergeTrain(target.ID, r.IID, gl.WithContext(ctx))
			s.Queued = err == nil && car != nil && !strings.Contains(car.Status, "merged")
			return forge.UnlessHidden(err)
		})
	for _, name := range usernames(r.Reviewers) {
		if objection := (forge.Comment{Author: name}); stillObjects(discussions, name) &&
			!slices.Contains(s.Objections, objection) {
			s.Review, s.Objections = forge.ReviewChangesRequested, append(s.Objections, objection)
		}
	}
	return s, err
}

// stillObjects goes by the system's notes. Asking a reviewer again resets their state, and
// only the paid tiers then keep the request for changes as an obstacle.
func stillObjects(discussions []*gl.Discussion, reviewer string) (objects bool) {
	for _, d := range discussions {
		for _, n := range d.Notes {
			if n != nil && n.System && n.Author.Username == reviewer {
				objects = n.Body == "requested changes" || objects && n.Body != "approved this merge request"
			}
		}
	}
	return objects
}

// mergeabilityOf reads the one obstacle that GitLab names.
func mergeabilityOf(r *gl.MergeRequest) (m forge.Mergeability, rule string) {
	switch obstacle := r.DetailedMergeStatus; {
	case r.State == "locked" ||
		slices.Contains([]string{"", "unchecked", "checking", "preparing", "approvals_syncing"}, obstacle):
		return forge.Unknown, ""
	case obstacle == "conflict" || r.HasConflicts && obstacle != "need_rebase" && obstacle != "commits_status":
		return forge.Conflicts, ""
	case obstacle == "need_rebase":
		return forge.Behind, ""
	case obstacle == "mergeable":
		return forge.Clean, ""
	}
	return forge.Clean, r.DetailedMergeStatus
}

// readReview asks the reviewers too, as another obstacle hides "requested_changes".
func (a *adapter) readReview(ctx context.Context, r *gl.MergeRequest, s *forge.Status) error {
	s.Review = forge.ReviewUnknown
	if len(r.Reviewers) > 0 {
		reviewers, _, err := a.api.MergeRequests.GetMergeRequestReviewers(r.ProjectID, r.IID, gl.WithContext(ctx))
		if err != nil {
			return err
		}
		for _, reviewer := range reviewers {
			if reviewer != nil && reviewer.User != nil && reviewer.State == "requested_changes" {
				s.Objections = append(s.Objections, forge.Comment{Author: reviewer.User.Username})
			}
		}
	}
	if len(s.Objections) > 0 || r.DetailedMergeStatus == "requested_changes" {
		s.Review = forge.ReviewChangesRequested
		return nil
	}
	approvals, _, err := a.api.MergeRequests.GetMergeRequestApprovals(r.ProjectID, r.IID, gl.WithContext(ctx))
	switch {
	case err != nil || approvals == nil:
		return err
	case approvals.ApprovalsLeft > 0 || r.DetailedMergeStatus == "not_approved":
		s.Review = forge.ReviewRequired
	case len(approvals.ApprovedBy) > 0:
		s.Review = forge.ReviewApproved
	default:
		s.Review = forge.ReviewNone
	}
	s.WantsApproval = approvals.ApprovalsRequired > 0 || s.Review == forge.ReviewRequired
	return nil
}
