package gitlab

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	gl "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// MergeRules offers two methods at most: the project has one, and a squash may come before it.
func (a *adapter) MergeRules(ctx context.Context, p *forge.Pull) (rules forge.MergeRules, err error) {
	project, err := a.project(ctx, p.Repo)
	if err != nil {
		return rules, err
	}
	method, r := forge.MethodMerge, a.lastSeen(p)
	if project.MergeMethod == gl.FastForwardMerge {
		method = forge.MethodRebase
	}
	rules.Allow(method, project.SquashOption != gl.SquashOptionAlways, false)
	rules.Allow(forge.MethodSquash, project.SquashOption != gl.SquashOptionNever,
		r.Squash || project.SquashOption == gl.SquashOptionDefaultOn)
	rules.Queue, rules.DeletesBranch = project.MergeTrainsEnabled, r.ForceRemoveSourceBranch ||
		r.ShouldRemoveSourceBranch
	return rules, nil
}

// StartMerge says nothing of the source branch, which would override the author's choice.
func (a *adapter) StartMerge(ctx context.Context, p *forge.Pull, m forge.Merge) (forge.MergeResult, error) {
	project, squash := a.lastSeen(p).ProjectID, m.Method == forge.MethodSquash
	if !squash && a.lastSeen(p).Squash { // a merge ignores "squash: false"
		if _, err := a.update(ctx, p, gl.UpdateMergeRequestOptions{Squash: &squash}); err != nil {
			return forge.MergeResult{}, err
		}
	}
	if m.Queue {
		in := &gl.AddMergeRequestToMergeTrainOptions{SHA: new(string(m.Tip)), Squash: &squash}
		_, _, err := a.api.MergeTrains.AddMergeRequestToMergeTrain(project, int64(p.Number), in, gl.WithContext(ctx))
		return forge.MergeResult{State: forge.Queued}, mergeRefusal(err, p)
	}
	in := &gl.AcceptMergeRequestOptions{SHA: new(string(m.Tip)), Squash: &squash}
	switch message := strings.TrimSpace(m.Title.String() + "\n\n" + m.Message.String()); {
	case m.Title.String() == "":
	case squash:
		in.SquashCommitMessage = &message
	default:
		in.MergeCommitMessage = &message
	}
	r, _, err := a.api.MergeRequests.AcceptMergeRequest(project, int64(p.Number), in, gl.WithContext(ctx))
	if err != nil || r == nil || r.State != "merged" {
		return forge.MergeResult{State: forge.Merging}, mergeRefusal(err, p)
	}
	return forge.MergeResult{State: forge.Landed, Commit: landedAs(r)}, nil
}

// landedAs returns what a merged request became on its base. A fast-forward makes no commit.
func landedAs(r *gl.MergeRequest) string {
	if r.State != "merged" {
		return ""
	}
	return cmp.Or(r.MergeCommitSHA, r.SquashCommitSHA, r.SHA)
}

func mergeRefusal(err error, p *forge.Pull) error {
	// Here a 401 does not mean a bad token, which would not have found the merge request.
	if refused, ok := errors.AsType[*forge.RequestError](err); ok && refused.Status == http.StatusUnauthorized {
		refused.Reason = forge.Forbidden
		refused.Fixes = []string{"the user of {token} may not merge into " + p.Base + "; ask someone who may"}
	}
	err = forge.Reclassify(err, forge.HeadMoved, http.StatusConflict)
	return forge.Reclassify(err, forge.NotMergeable,
		http.StatusBadRequest, http.StatusMethodNotAllowed, http.StatusNotAcceptable, http.StatusUnprocessableEntity)
}

func (a *adapter) DeleteBranch(ctx context.Context, head forge.Head) error {
	project, err := a.project(ctx, head.Repo)
	if err == nil {
		_, err = a.api.Branches.DeleteBranch(project.ID, head.Branch, gl.WithContext(ctx))
	}
	return err
}
