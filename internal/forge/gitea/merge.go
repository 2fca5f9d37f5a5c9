package gitea

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-zerg/git-zerg/internal/forge"
)

const fastForward sdk.MergeStyle = "fast-forward-only"

// styleOf returns the style that stands for a method in a repository, or "" if it allows none.
func styleOf(repo *sdk.Repository, method forge.MergeMethod) sdk.MergeStyle {
	allowed := map[sdk.MergeStyle]bool{
		sdk.MergeStyleMerge:       repo.AllowMerge,
		sdk.MergeStyleSquash:      repo.AllowSquash,
		sdk.MergeStyleRebase:      repo.AllowRebase,
		sdk.MergeStyleRebaseMerge: repo.AllowRebaseMerge,
		fastForward:               repo.AllowFastForwardOnlyMerge,
	}
	styles := []sdk.MergeStyle{sdk.MergeStyle(method)}
	if method == forge.MethodRebase {
		styles = append(styles, sdk.MergeStyleRebaseMerge, fastForward)
	}
	styles = slices.DeleteFunc(styles, func(style sdk.MergeStyle) bool { return !allowed[style] })
	if len(styles) == 0 {
		return ""
	}
	return styles[max(0, slices.Index(styles, repo.DefaultMergeStyle))]
}

func (a *adapter) MergeRules(ctx context.Context, p *forge.Pull) (rules forge.MergeRules, err error) {
	repo, err := a.repo(ctx, p.Repo)
	if err != nil {
		return rules, err
	}
	for _, method := range []forge.MergeMethod{forge.MethodMerge, forge.MethodSquash, forge.MethodRebase} {
		style := styleOf(repo, method)
		rules.Allow(method, style != "", style == repo.DefaultMergeStyle)
	}
	return rules, nil
}

// StartMerge leaves it to the next look to say that it has landed, as the reply is empty.
func (a *adapter) StartMerge(ctx context.Context, p *forge.Pull, m forge.Merge) (forge.MergeResult, error) {
	repo, err := a.repo(ctx, p.Repo)
	if err != nil {
		return forge.MergeResult{}, err
	}
	in := sdk.MergePullRequestOption{
		Style: styleOf(repo, m.Method), HeadCommitId: string(m.Tip), DeleteBranchAfterMerge: new(false),
		Title: m.Title.String(), Message: m.Message.String(),
	}
	if in.Style == "" {
		return forge.MergeResult{}, notMergeable("the repository does not allow the method " + string(m.Method))
	}
	if in.Style == fastForward { // one that is impossible is a 500 with no message
		r, _, err := a.api(ctx).GetPullRequest(p.Repo.Owner(), p.Repo.Repo(), int64(p.Number))
		if err == nil && r.Base != nil && r.MergeBase != r.Base.Sha {
			return forge.MergeResult{}, notMergeable(
				"the repository only fast-forwards, and the branch is behind its base",
			)
		}
	}
	_, _, err = a.api(forge.ExpectText(ctx)).MergePullRequest(p.Repo.Owner(), p.Repo.Repo(), int64(p.Number), in)
	if refused, ok := errors.AsType[*forge.RequestError](err); ok {
		switch says := strings.ToLower(refused.Message); {
		case refused.Status == http.StatusConflict && strings.Contains(says, "out of date"):
			refused.Reason = forge.HeadMoved
		case refused.Status != http.StatusMethodNotAllowed && refused.Status != http.StatusConflict:
		case strings.Contains(says, "try again later"):
			refused.Reason = forge.StillChecking
			refused.Message = "it conflicts with its base, or is still being checked for that"
		case strings.Contains(says, "not allowed to merge"):
			refused.Reason = forge.Forbidden
			refused.Fixes = []string{"the user of {token} may not merge into " + p.Base + "; ask someone who may"}
		default:
			refused.Reason = forge.NotMergeable
		}
	}
	return forge.MergeResult{State: forge.Merging}, err
}

func notMergeable(why string) error {
	return &forge.RequestError{Reason: forge.NotMergeable, Message: why}
}

func (a *adapter) DeleteBranch(ctx context.Context, head forge.Head) error {
	_, _, err := a.api(ctx).DeleteRepoBranch(head.Repo.Owner(), head.Repo.Repo(), head.Branch)
	if err == nil {
		return nil
	}
	// Some versions answer with a 500 for a branch that is gone.
	if _, _, gone := a.api(ctx).
		GetRepoBranch(head.Repo.Owner(), head.Repo.Repo(), head.Branch); forge.ReasonOf(
		gone,
	) == forge.NotFound {
		return gone
	}
	return err
}
