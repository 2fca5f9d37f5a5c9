package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

type mergeFields struct {
	SHA     string
	Method  string `json:"merge_method"`
	Action  string `json:"merge_action"`
	Title   string `json:"commit_title"`
	Message string `json:"commit_message"`
}

func (in mergeFields) order(p *Pull) order {
	message := strings.TrimSpace(in.Title + "\n\n" + in.Message)
	return order{pull: p, tip: cmp.Or(in.SHA, p.headTip), method: cmp.Or(in.Method, "merge"), message: message}
}

const headMoved = "Head branch was modified. Review and try the merge again."

// whyNot returns GitHub's words for why it does not carry out an order, or "".
func (s *Server) whyNot(r *repo, o order) string {
	judged := []*Pull{o.pull}
	if o.pull.Stack != 0 && !o.pull.Closed {
		judged = r.openMembers(o.pull.Stack)
		judged = judged[:slices.Index(judged, o.pull)+1]
	}
	rules := r.protections[judged[0].Base]
	switch {
	case o.tip != o.pull.headTip:
		return headMoved
	case !r.merging.allows(o.method) || len(rules.Methods) > 0 && !slices.Contains(rules.Methods, o.method):
		return fmt.Sprintf("%s merges are not allowed on this repository.", o.method)
	}
	for _, p := range judged {
		switch s.obstacleTo(r, p, judged[0].Base) {
		case noObstacle:
		case ciRunning, ciMustPass, isBehind:
			return "Required status checks have not succeeded."
		case objected, notApproved:
			return "At least 1 approving review is required by reviewers with write access."
		case unresolved:
			return "A conversation must be resolved before this pull request can be merged."
		default:
			return "Pull Request is not mergeable"
		}
	}
	return ""
}

func (c *call) mayNotMerge() bool { return c.account.Outsider || c.account.FineGrained }

func (s *Server) mergePull(c *call) reply {
	var in mergeFields
	if !c.decode(&in) || in.Action != "" {
		return invalidRequest()
	}
	o := in.order(c.pull)
	switch why := s.whyNot(c.repo, o); {
	case c.mayNotMerge():
		return c.notAccessible("contents=write")
	case why == headMoved:
		return refusal(http.StatusConflict, why)
	case c.pull.Stack != 0:
		return refusal(
			http.StatusMethodNotAllowed,
			"This pull request is part of a stack, and must be merged asynchronously",
		)
	case c.repo.protections[c.pull.Base].Queue:
		return refusal(http.StatusMethodNotAllowed, "Changes must be made through the merge queue")
	case why != "" || s.land(c.repo, o, "") != nil:
		return refusal(http.StatusMethodNotAllowed, cmp.Or(why, "Pull Request is not mergeable"))
	}
	return reply{http.StatusOK, object{"merged": true, "sha": c.pull.mergeCommit}}
}

// asyncMerge is an order that was accepted. The rules are judged only when it is carried out.
type asyncMerge struct {
	order
	queue  bool
	wait   int
	result object // nil while it is pending
}

func asyncStatus(status, key, value string) object {
	return object{"status": status, "details": object{key: value}}
}

func (s *Server) mergeAsync(c *call) reply {
	r, p := c.repo, c.pull
	pending := slices.IndexFunc(
		r.async,
		func(m *asyncMerge) bool { return m.result == nil && m.pull.Number == p.Number },
	)
	var in mergeFields
	switch {
	case r.merging.Older || r.merging.Oldest:
		return notFound()
	case c.mayNotMerge():
		return c.notAccessible("contents=write")
	case !c.decode(&in) || in.Action == "merge_queue" && in.Method+in.Title+in.Message != "":
		return invalidRequest()
	case p.MergedTip != "":
		return reply{http.StatusOK, asyncStatus("merged", "sha", p.mergeCommit)}
	case r.isQueued(p):
		return reply{http.StatusOK, asyncStatus("enqueued", "message", "It is in the merge queue.")}
	case p.Closed || p.Draft:
		return reply{http.StatusBadRequest, asyncStatus("failed", "message", "Pull request is closed or a draft.")}
	case pending >= 0:
		return reply{http.StatusConflict, asyncStatus("pending", "uuid", strconv.Itoa(pending))}
	}
	m := &asyncMerge{order: in.order(p), wait: r.merging.Slow, queue: r.protections[p.Base].Queue}
	if m.queue {
		m.method = r.merging.usual()
	}
	r.async = append(r.async, m)
	return reply{http.StatusAccepted, asyncStatus("pending", "uuid", strconv.Itoa(len(r.async)-1))}
}

// finishMerges carries out the asynchronous merges that are due, and reports whether there were any.
func (s *Server) finishMerges(r *repo) (some bool) {
	for _, m := range r.async {
		if m.wait--; m.result != nil || m.wait >= 0 {
			continue
		}
		m.pull, some = r.pulls[m.pull.Number-1], true
		switch why := s.whyNot(r, m.order); {
		case why == "" && m.queue:
			r.queue, m.result = append(
				r.queue,
				m.order,
			), asyncStatus(
				"enqueued",
				"message",
				"Added to the merge queue.",
			)
		case why == "" && s.landAny(r, m.order) == nil:
			m.result = asyncStatus("merged", "sha", m.pull.mergeCommit)
		default:
			m.result = asyncStatus("failed", "message", cmp.Or(why, "Merge conflict"))
		}
	}
	return some
}

func (s *Server) getAsyncMerge(c *call) reply {
	i, err := strconv.Atoi(c.PathValue("uuid"))
	switch {
	case err != nil || i < 0 || i >= len(c.repo.async):
		return notFound()
	case c.repo.async[i].result == nil:
		return reply{http.StatusOK, asyncStatus("pending", "uuid", strconv.Itoa(i))}
	}
	return reply{http.StatusOK, c.repo.async[i].result}
}

// deleteRef moves no pull request: those into the branch are closed.
func (s *Server) deleteRef(c *call) reply {
	if !c.repo.deleteBranch(c.PathValue("branch")) {
		return unprocessable("Reference does not exist")
	}
	return reply{status: http.StatusNoContent}
}

func (r *repo) deleteBranch(branch string) (found bool) {
	found = r.tip(branch) != ""
	r.git(r, "update-ref", "-d", "refs/heads/"+branch)
	return found
}

func (s *Server) listBranchRules(c *call) reply {
	rules, items := c.repo.protections[c.PathValue("branch")], []object{}
	if c.repo.merging.Oldest {
		return notFound()
	}
	if rules.Ruleset {
		items = append(items,
			object{"type": "a_kind_from_the_future", "parameters": object{"level": 3}},
			object{"type": "pull_request", "parameters": object{"allowed_merge_methods": rules.Methods}})
	}
	return reply{http.StatusOK, items}
}
