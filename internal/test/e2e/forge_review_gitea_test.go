//go:build unix

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
)

// fields is a JSON object in a request to Gitea.
type fields = map[string]any

func (g giteaSite) send(token, method, path string, in fields) []byte {
	body, err := json.Marshal(in)
	g.ts.Check(err)
	return g.as(token, method, path, "%s", body)
}

func get[T any](g giteaSite, format string, args ...any) (out T) {
	g.ts.Check(json.Unmarshal(g.as(g.token, "GET", fmt.Sprintf(format, args...), ""), &out))
	return out
}

// head waits until Gitea has worked off the last push to a pull request, and returns its commit.
func (g giteaSite) head(repo string, number int) string {
	type commit struct{ SHA string }
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) {
		head := get[struct{ Head commit }](g, "/repos/%s/pulls/%d", repo, number).Head
		refs := get[[]struct{ Object commit }](g, "/repos/%s/git/refs/pull/%d/head", repo, number)
		if refs[0].Object == head || time.Now().After(deadline) {
			return head.SHA
		}
	}
}

func (g giteaSite) AddCheck(repo string, number int, c forgetest.Check) {
	state := map[forgetest.Outcome]string{forgetest.Passed: "success", forgetest.Failed: "failure"}[c.Outcome]
	g.send(g.token, "POST", "/repos/"+repo+"/statuses/"+g.head(repo, number), fields{
		"context":     c.Name,
		"state":       cmp.Or(state, "pending"),
		"description": c.Summary,
		"target_url":  "https://ci.example.com/1",
	})
}

func (g giteaSite) AddReview(repo string, number int, r forgetest.Review) {
	events := map[forgetest.Verdict]string{forgetest.Approve: "APPROVED", forgetest.Changes: "REQUEST_CHANGES"}
	event := events[r.Verdict]
	g.send(g.bobsToken, "POST", fmt.Sprintf("/repos/%s/pulls/%d/reviews", repo, number), fields{
		"event": cmp.Or(
			event,
			"COMMENT",
		),
		"body":      cmp.Or(r.Body, "See my comments."),
		"commit_id": g.head(repo, number),
	})
}

func (g giteaSite) AddThread(repo string, number int, t forgetest.Thread) {
	token, event, side := g.bobsToken, "COMMENT", "new_position"
	if t.Unsent {
		token, event = g.token, "PENDING"
	}
	if t.OldSide {
		side = "old_position"
	}
	g.send(token, "POST", fmt.Sprintf("/repos/%s/pulls/%d/reviews", repo, number), fields{
		"event": event, "body": "On one line.", "commit_id": g.head(repo, number),
		"comments": []fields{{"path": t.Path, side: t.Line, "body": t.Comments[0].Body}},
	})
}

// Threads gives each comment as a thread of its own.
func (g giteaSite) Threads(repo string, number int) (threads []forgetest.Thread) {
	type comment struct {
		giteaItem
		Path     string
		Position int
		Old      int `json:"original_position"`
	}
	for page := 1; ; page++ {
		reviews := get[[]struct{ ID int }](g, "/repos/%s/pulls/%d/reviews?page=%d", repo, number, page)
		if len(reviews) == 0 {
			return threads
		}
		for _, review := range reviews {
			for _, c := range get[[]comment](g, "/repos/%s/pulls/%d/reviews/%d/comments", repo, number, review.ID) {
				comments := []forgetest.Comment{{Author: c.User.Login, Body: c.Body}}
				threads = append(
					threads,
					forgetest.Thread{Path: c.Path, Line: max(c.Position, c.Old), Comments: comments},
				)
			}
		}
	}
}

func (g giteaSite) AddIssue(repo, title string) int {
	var issue struct{ Number int }
	g.ts.Check(json.Unmarshal(g.send(g.token, "POST", "/repos/"+repo+"/issues", fields{"title": title}), &issue))
	return issue.Number
}

func (g giteaSite) Protect(repo string, rules forgetest.Protection) {
	_, _ = g.try(g.token, "DELETE", "/repos/"+repo+"/branch_protections/"+rules.Branch, "") // there may be none
	g.send(g.token, "POST", "/repos/"+repo+"/branch_protections", fields{
		"rule_name": rules.Branch, "enable_push": true, "block_on_outdated_branch": rules.UpToDate,
		"enable_status_check": len(rules.Checks) > 0, "status_check_contexts": rules.Checks,
		"required_approvals": rules.Approvals, "block_on_rejected_reviews": rules.Approvals > 0,
	})
}

func (g giteaSite) SetMerging(repo string, m forgetest.Merging) {
	methods := m.Methods
	if len(methods) == 0 {
		methods = strings.Fields("merge squash rebase")
	}
	g.send(g.token, "PATCH", "/repos/"+repo, fields{
		"has_pull_requests":                 true,
		"default_merge_style":               methods[0],
		"default_delete_branch_after_merge": m.DeleteBranch,
		"allow_merge_commits": slices.Contains(
			methods,
			"merge",
		),
		"allow_squash_merge":            slices.Contains(methods, "squash"),
		"allow_rebase":                  slices.Contains(methods, "rebase"),
		"allow_rebase_explicit":         false,
		"allow_fast_forward_only_merge": slices.Contains(methods, "fast-forward-only"),
	})
}
