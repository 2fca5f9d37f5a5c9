package forgetest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

func (s *Server) queryRoot(c *call) node {
	return node{
		"viewer": node{"login": c.account.Login},
		"repository": resolver(func(args object) any {
			name := fmt.Sprint(args["owner"], "/", args["name"])
			r := cmp.Or(s.findRepo(name), s.firstRepo(func(r *repo) bool { return containsFold(r.FormerNames, name) }))
			if r == nil {
				return graphQLError{"NOT_FOUND", "Could not resolve to a Repository with the name '" + name + "'."}
			}
			return s.repoNode(c, r)
		}),
		"node": resolver(func(args object) any {
			if r, p, t := s.findThread(args["id"]); t != nil {
				return s.threadNode(r, p, t)
			}
			return noSuchNode(args["id"])
		}),
	}
}

func noSuchNode(id any) graphQLError {
	return graphQLError{"NOT_FOUND", fmt.Sprintf("Could not resolve to a node with the global id of '%v'", id)}
}

func (s *Server) repoNode(c *call, r *repo) node {
	m := r.merging
	var parent any
	if r.Parent != "" {
		parent = node{"nameWithOwner": r.Parent}
	}
	return node{
		"nameWithOwner":            r.Name,
		"deleteBranchOnMerge":      m.DeleteBranch,
		"viewerDefaultMergeMethod": strings.ToUpper(m.usual()),
		"mergeCommitAllowed": m.allows(
			"merge",
		),
		"squashMergeAllowed": m.allows("squash"),
		"rebaseMergeAllowed": m.allows("rebase"),
		"parent":             parent,
		"viewerPermission":   map[bool]string{true: "READ", false: "WRITE"}[c.account.Outsider],
		"defaultBranchRef": node{"name": r.DefaultBranch, "target": resolver(func(object) any {
			return node{"__typename": "Commit", "statusCheckRollup": s.rollupNode(c, r, r.tip(r.DefaultBranch))}
		})},
		"pullRequest": resolver(func(args object) any {
			if n, _ := strconv.Atoi(fmt.Sprint(args["number"])); n >= 1 && n <= len(r.pulls) {
				return s.pullNode(c, r, r.pulls[n-1])
			}
			return graphQLError{
				"NOT_FOUND",
				fmt.Sprint("Could not resolve to a PullRequest with the number of ", args["number"]),
			}
		}),
		// It goes by the branch's name alone, whatever fork has it.
		"pullRequests": resolver(func(args object) any {
			states, _ := args["states"].([]any)
			pulls := slices.DeleteFunc(slices.Clone(r.pulls), func(p *Pull) bool {
				head, isNamed := args["headRefName"]
				return isNamed && p.Head != head || !slices.Contains(states, any(stateName(p)))
			})
			slices.Reverse(pulls)
			return paged(pulls, func(p *Pull) any { return s.pullNode(c, r, p) })(args)
		}),
	}
}

func stateName(p *Pull) string {
	return strings.ToUpper(strings.Replace(gitlabState(p), "opened", "open", 1))
}

func actor(login string) any {
	if login == "" {
		return nil
	}
	return node{"login": login}
}

func (s *Server) pullNode(c *call, r *repo, p *Pull) node {
	rules := r.protections[p.Base]
	judged := sync.OnceValue(func() obstacle { return s.obstacleTo(r, p, p.Base) })
	n := node{
		"__typename": "PullRequest",
		"id":         nodeID(r, p),
		"number":     p.Number,
		"title":      p.Title,
		"body":       p.Body,
		"url":        fmt.Sprintf("%s/%s/pull/%d", s.URL, r.Name, p.Number),
		"state":      stateName(p),
		"isDraft":    p.Draft,
		"author": actor(
			p.Author,
		),
		"baseRefName":         p.Base,
		"headRefName":         p.Head,
		"headRefOid":          cmp.Or(p.MergedTip, p.headTip),
		"headRepository":      nil,
		"mergeCommit":         nil,
		"mergeQueueEntry":     nil,
		"statusCheckRollup":   s.rollupNode(c, r, p.headTip),
		"isMergeQueueEnabled": rules.Queue,
		"baseRef":             baseNode(rules, r.tip(p.Base)),
		"reviewDecision":      orNull(r.reviewDecision(p)),
		"mergeable": resolver(func(object) any {
			switch {
			case p.Mergeable == "unknown":
				return "UNKNOWN"
			case judged() == hasConflict:
				return "CONFLICTING"
			}
			return "MERGEABLE"
		}),
		"mergeStateStatus": resolver(func(object) any { return r.mergeState(p, judged()) }),
		"latestOpinionatedReviews": paged(
			slices.Concat(r.standing(p, Approve), r.standing(p, Changes)),
			func(v Review) any {
				state := map[Verdict]string{Approve: "APPROVED", Changes: "CHANGES_REQUESTED"}[v.Verdict]
				return node{"state": state, "body": v.Body, "author": actor(v.Author), "commit": node{"oid": v.commit}}
			},
		),
		"reviewThreads": paged(r.threads[p.Number], func(t *Thread) any { return s.threadNode(r, p, t) }),
	}
	if head := s.findRepo(p.HeadRepo); head != nil {
		n["headRepository"] = node{"nameWithOwner": head.Name}
	}
	if p.mergeCommit != "" {
		n["mergeCommit"] = node{"oid": p.mergeCommit}
	}
	if r.isQueued(p) {
		n["mergeQueueEntry"] = node{"state": "AWAITING_CHECKS"}
	}
	if r.merging.Oldest {
		delete(n, "mergeQueueEntry")
		delete(n, "isMergeQueueEnabled")
	}
	return n
}

func (s *Server) rollupNode(c *call, r *repo, commit string) any {
	// A status is replaced, and a run that was repeated appears twice.
	latest := r.latestRuns(commit)
	isReplaced := func(run Check) bool { return run.Outside && !slices.Contains(latest, run) }
	runs := slices.DeleteFunc(r.runs(commit), isReplaced)
	if len(runs) == 0 {
		return nil
	}
	return node{
		"state":    map[Outcome]string{Passed: "SUCCESS", Failed: "FAILURE", Pending: "PENDING"}[overall(latest)],
		"contexts": paged(runs, func(run Check) any { return s.checkNode(c, r, run) }),
	}
}

func (r *repo) reviewDecision(p *Pull) string {
	switch needed := r.protections[p.Base].Approvals; {
	case needed == 0:
		return ""
	case len(r.standing(p, Changes)) > 0:
		return "CHANGES_REQUESTED"
	case len(r.standing(p, Approve)) < needed:
		return "REVIEW_REQUIRED"
	}
	return "APPROVED"
}

func (r *repo) mergeState(p *Pull, o obstacle) string {
	if o == noObstacle && overall(r.latestRuns(p.headTip)) != Passed {
		return cmp.Or(strings.ToUpper(p.Mergeable), "UNSTABLE")
	}
	states := map[obstacle]string{noObstacle: "CLEAN", isDraft: "DRAFT", hasConflict: "DIRTY", isBehind: "BEHIND"}
	return cmp.Or(strings.ToUpper(p.Mergeable), states[o], "BLOCKED")
}

func baseNode(rules Protection, tip string) node {
	var parameters []node
	base := node{"refUpdateRule": nil, "target": node{"oid": tip}}
	switch {
	case rules.Ruleset:
		var checks []any
		for _, name := range rules.Checks {
			checks = append(checks, node{"context": name})
		}
		parameters = []node{
			{"__typename": "RequiredStatusChecksParameters", "requiredStatusChecks": checks},
			{"__typename": "PullRequestParameters", "requiredReviewThreadResolution": rules.Resolved},
			{"__typename": "MergeQueueParameters"},
		}
	case rules.Branch != "":
		base["refUpdateRule"] = node{
			"requiredStatusCheckContexts": rules.Checks, "requiresConversationResolution": rules.Resolved,
			"requiresLinearHistory": false,
		}
	}
	base["rules"] = paged(parameters, func(n node) any { return node{"parameters": n} })
	return base
}

// checkNode refuses a fine-grained token every check run, as GitHub does in a private repository.
func (s *Server) checkNode(c *call, r *repo, run Check) any {
	result := map[Outcome]string{Passed: "SUCCESS", Failed: "FAILURE"}[run.Outcome]
	page := fmt.Sprintf("%s/%s/runs/%d", s.URL, r.Name, run.id)
	if run.Outside {
		return node{
			"__typename": "StatusContext", "context": run.Name, "state": cmp.Or(result, "PENDING"),
			"description": orNull(run.Summary), "targetUrl": page,
		}
	}
	if c.account.FineGrained {
		return graphQLError{"FORBIDDEN", "Resource not accessible by personal access token"}
	}
	suite := node{"databaseId": 1, "workflowRun": nil}
	if !run.App {
		suite["workflowRun"] = node{
			"databaseId": run.id,
			"event":      "pull_request",
			"workflow":   node{"name": cmp.Or(run.Group, "ci")},
		}
	}
	return node{
		"__typename": "CheckRun",
		"databaseId": run.id,
		"name":       run.Name,
		"title":      orNull(run.Summary),
		"detailsUrl": page,
		"status":     map[bool]string{true: "IN_PROGRESS", false: "COMPLETED"}[result == ""],
		"conclusion": orNull(result),
		"checkSuite": suite,
	}
}

func threadID(r *repo, t *Thread) string { return fmt.Sprintf("PRRT_%d_%d", r.id, t.id) }

func (s *Server) findThread(id any) (*repo, *Pull, *Thread) {
	for _, r := range s.repos {
		for number, threads := range r.threads {
			if i := slices.IndexFunc(threads, func(t *Thread) bool { return threadID(r, t) == id }); i >= 0 {
				return r, r.pulls[number-1], threads[i]
			}
		}
	}
	return nil, nil, nil
}

func (s *Server) threadNode(r *repo, p *Pull, t *Thread) node {
	followed := sync.OnceValues(func() (string, int) { return s.follow(r, p, t) })
	line := func() int { _, line := followed(); return line }
	side, sign, subject, state := "RIGHT", "+", "LINE", "SUBMITTED"
	if t.OldSide {
		side, sign = "LEFT", "-"
	}
	if t.Line == 0 {
		subject = "FILE"
	}
	if t.Unsent {
		state = "PENDING"
	}
	return node{
		"__typename": "PullRequestReviewThread", "id": threadID(r, t), "path": t.Path, "originalLine": orNull(t.Line),
		"diffSide": side, "subjectType": subject, "isResolved": t.Resolved,
		"line":       resolver(func(object) any { return orNull(line()) }),
		"isOutdated": resolver(func(object) any { return t.Line != 0 && line() == 0 }),
		"comments": paged(t.Comments, func(c Comment) any {
			text, _ := followed()
			return node{
				"body": c.Body, "author": actor(c.Author), "state": state, "originalCommit": node{"oid": t.commit},
				"diffHunk": fmt.Sprintf("@@ -%[1]d +%[1]d @@\n%s%s", t.Line, sign, text),
			}
		}),
	}
}
