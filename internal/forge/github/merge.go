package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"github.com/git-zerg/git-zerg/internal/forge"
)

var _ forge.AsyncMerger = (*adapter)(nil)

func mergeRulesQuery(newer bool) string {
	queue := ""
	if newer {
		queue = "isMergeQueueEnabled"
	}
	return `query MergeRules($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    mergeCommitAllowed squashMergeAllowed rebaseMergeAllowed deleteBranchOnMerge viewerDefaultMergeMethod
    pullRequest(number: $number) { ` + queue + ` baseRef { refUpdateRule { requiresLinearHistory } } }
  }
}`
}

const enqueueMutation = `mutation Enqueue($pull: ID!, $tip: GitObjectID!) {
  enqueuePullRequest(input: {pullRequestId: $pull, expectedHeadOid: $tip}) { mergeQueueEntry { state } }
}`

type mergeSettings struct {
	MergeCommitAllowed, SquashMergeAllowed, RebaseMergeAllowed, DeleteBranchOnMerge bool

	ViewerDefaultMergeMethod string
	PullRequest              struct {
		IsMergeQueueEnabled bool
		BaseRef             struct {
			RefUpdateRule struct{ RequiresLinearHistory bool }
		}
	}
}

// branchRule is decoded here, as go-github's type fails on a kind of rule that it does not know.
type branchRule struct {
	Type       string
	Parameters struct {
		Methods []forge.MergeMethod `json:"allowed_merge_methods"`
	}
}

func (r branchRule) forbids(method forge.MergeMethod) bool {
	return r.Type == "required_linear_history" && method == forge.MethodMerge ||
		r.Type == "pull_request" && len(r.Parameters.Methods) > 0 && !slices.Contains(r.Parameters.Methods, method)
}

func (a *adapter) MergeRules(ctx context.Context, p *forge.Pull) (rules forge.MergeRules, err error) {
	reply, _, err := queryAnyAge[struct{ Repository mergeSettings }](
		ctx,
		a,
		mergeRulesQuery,
		pullVariables(p),
		baseField,
	)
	if err != nil {
		return rules, err
	}
	var branchRules []branchRule
	_, err = a.call(
		ctx,
		http.MethodGet,
		repoPath(p.Repo, "/rules/branches/"+escapeRef(p.Base)+"?per_page=100"),
		nil,
		&branchRules,
	)
	// An older server has no rulesets, and nor has a private repository on the free plan.
	if forge.UnlessHidden(err) != nil {
		return rules, err
	}
	s := reply.Repository
	allow := func(method forge.MergeMethod, allowed bool) {
		forbidden := slices.ContainsFunc(branchRules, func(r branchRule) bool { return r.forbids(method) })
		rules.Allow(method, allowed && !forbidden, strings.EqualFold(string(method), s.ViewerDefaultMergeMethod))
	}
	allow(forge.MethodMerge, s.MergeCommitAllowed && !s.PullRequest.BaseRef.RefUpdateRule.RequiresLinearHistory)
	allow(forge.MethodSquash, s.SquashMergeAllowed)
	allow(forge.MethodRebase, s.RebaseMergeAllowed)
	rules.Queue, rules.DeletesBranch = s.PullRequest.IsMergeQueueEnabled, s.DeleteBranchOnMerge
	return rules, nil
}

func escapeRef(branch string) string { return strings.ReplaceAll(url.PathEscape(branch), "%2F", "/") }

type mergeRequest struct {
	SHA     string            `json:"sha"`
	Action  string            `json:"merge_action,omitempty"`
	Method  forge.MergeMethod `json:"merge_method,omitempty"`
	Title   string            `json:"commit_title,omitempty"`
	Message *string           `json:"commit_message,omitempty"`
}

func newMergeRequest(m forge.Merge) mergeRequest {
	if m.Queue {
		return mergeRequest{SHA: string(m.Tip), Action: "merge_queue"}
	}
	in := mergeRequest{SHA: string(m.Tip), Method: m.Method}
	if m.Title.String() != "" && m.Method != forge.MethodRebase {
		in.Title, in.Message = m.Title.String(), new(m.Message.String())
	}
	return in
}

// asyncReply comes with a success, and also with a 400 or a 409.
type asyncReply struct {
	Status  string
	Details struct{ UUID, SHA, Message string }
}

// StartMerge prefers the asynchronous call, which alone serves GitHub's own stacks.
func (a *adapter) StartMerge(ctx context.Context, p *forge.Pull, m forge.Merge) (forge.MergeResult, error) {
	var reply asyncReply
	_, err := a.call(ctx, http.MethodPut, pullPath(p, "pulls", "/merge-async"), newMergeRequest(m), &reply)
	if accepted, ok := errors.AsType[*gh.AcceptedError](err); ok {
		err = json.Unmarshal(accepted.Raw, &reply)
	}
	refused, ok := errors.AsType[*forge.RequestError](err)
	if !ok {
		result, failed := a.mergeResult(reply)
		return result, cmp.Or(err, failed)
	}
	_ = json.Unmarshal(refused.Body, &reply)
	switch {
	case refused.Status == http.StatusNotFound:
		return a.mergeDirectly(ctx, p, m)
	case refused.Status == http.StatusConflict && reply.Details.UUID != "": // an earlier request is still at work
		return forge.MergeResult{Ticket: reply.Details.UUID}, nil
	}
	refused.Message = cmp.Or(a.token.Quote(reply.Details.Message), refused.Message)
	err = forge.Reclassify(err, forge.NotMergeable,
		http.StatusBadRequest, http.StatusMethodNotAllowed, http.StatusConflict, http.StatusUnprocessableEntity)
	return forge.MergeResult{}, ifFineGrained(err, fixMergeToken)
}

const fixMergeToken = `give {token} the permission "Contents: write"`

func (a *adapter) MergeProgress(ctx context.Context, p *forge.Pull, ticket string) (forge.MergeResult, error) {
	var reply asyncReply
	if _, err := a.call(
		ctx,
		http.MethodGet,
		pullPath(p, "pulls", "/merge-async/"+url.PathEscape(ticket)),
		nil,
		&reply,
	); err != nil {
		return forge.MergeResult{}, err
	}
	return a.mergeResult(reply)
}

func (a *adapter) mergeResult(r asyncReply) (forge.MergeResult, error) {
	switch r.Status {
	case "merged":
		return forge.MergeResult{State: forge.Landed, Commit: r.Details.SHA}, nil
	case "enqueued":
		return forge.MergeResult{State: forge.Queued}, nil
	case "failed":
		message := cmp.Or(a.token.Quote(r.Details.Message), "the merge failed")
		return forge.MergeResult{}, &forge.RequestError{Reason: forge.NotMergeable, Message: message}
	}
	return forge.MergeResult{State: forge.Merging, Ticket: r.Details.UUID}, nil
}

// mergeDirectly is for a server without the asynchronous call.
func (a *adapter) mergeDirectly(ctx context.Context, p *forge.Pull, m forge.Merge) (forge.MergeResult, error) {
	if m.Queue {
		err := a.mutate(ctx, enqueueMutation, variables{"pull": a.nodeIDs[pullPath(p, "pulls", "")], "tip": m.Tip})
		if refused, ok := errors.AsType[*forge.RequestError](err); ok && refused.Reason == forge.Rejected {
			refused.Reason = forge.NotMergeable
		}
		return forge.MergeResult{State: forge.Queued}, err
	}
	var reply gh.PullRequestMergeResult
	_, err := a.call(ctx, http.MethodPut, pullPath(p, "pulls", "/merge"), newMergeRequest(m), &reply)
	if err == nil && !reply.GetMerged() {
		err = forge.Garbled("the reply does not say that it was merged")
	}
	err = forge.Reclassify(
		forge.Reclassify(err, forge.NotMergeable, http.StatusMethodNotAllowed),
		forge.HeadMoved,
		http.StatusConflict,
	)
	return forge.MergeResult{State: forge.Landed, Commit: reply.GetSHA()}, ifFineGrained(err, fixMergeToken)
}

func (a *adapter) DeleteBranch(ctx context.Context, head forge.Head) error {
	_, err := a.api.Git.DeleteRef(ctx, head.Repo.Owner(), head.Repo.Repo(), "heads/"+head.Branch)
	if err != nil && strings.Contains(err.Error(), "Reference does not exist") {
		return forge.Reclassify(err, forge.NotFound, http.StatusUnprocessableEntity)
	}
	return err
}
