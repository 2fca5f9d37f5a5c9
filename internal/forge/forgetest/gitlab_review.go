package forgetest

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strconv"
)

// A pipeline's id is that of its first job, and a child pipeline's is that of its own first job plus this.
const childOffset = 9000

func gitlabStatus(o Outcome) string {
	return map[Outcome]string{Passed: "success", Failed: "failed", Pending: "running"}[o]
}

// headPipeline returns the last pipeline of a merge request, which just after a push is the one before.
func (s *Server) headPipeline(r *repo, p *Pull) object {
	runs := r.runs(p.headTip)
	if len(runs) > 0 {
		p.pipelineAt = p.headTip
	} else if runs = r.runs(p.pipelineAt); len(runs) == 0 {
		return nil
	}
	return object{
		"id":         runs[0].id,
		"project_id": r.id,
		"sha":        p.pipelineAt,
		"ref":        p.Head,
		"status": gitlabStatus(
			overall(r.latestRuns(p.pipelineAt)),
		),
		"web_url": fmt.Sprint(s.URL, "/", r.Name, "/-/pipelines/", runs[0].id),
	}
}

func (s *Server) listPipelines(c *call) reply {
	var items []object
	for _, run := range c.repo.checks {
		if c.repo.runs(run.commit)[0] == run {
			items = append(items, object{"id": run.id, "project_id": c.repo.id, "sha": run.commit})
		}
	}
	return s.page(c, items)
}

// pipelineRuns returns the latest runs on the commit of the pipeline in the path, and its child's name if it is one.
func (c *call) pipelineRuns() (runs []Check, child string) {
	first, _ := c.check(0)
	if inChild, ok := c.check(childOffset); ok {
		first, child = inChild, inChild.Group
	}
	return c.repo.latestRuns(first.commit), child
}

func (s *Server) jobJSON(r *repo, run Check) object {
	page := fmt.Sprint(s.URL, "/", r.Name, "/-/jobs/", run.id)
	return object{
		"id": run.id, "name": run.Name, "status": gitlabStatus(run.Outcome), "allow_failure": run.MayFail,
		"web_url": page, "target_url": page, "description": run.Summary, "failure_reason": run.Summary,
	}
}

func (s *Server) listPipelineJobs(c *call) reply {
	var items []object
	runs, child := c.pipelineRuns()
	for _, run := range runs {
		if !run.Outside && run.Group == child {
			items = append(items, s.jobJSON(c.repo, run))
		}
	}
	return s.page(c, items)
}

func (s *Server) listBridges(c *call) reply {
	var items []object
	runs, child := c.pipelineRuns()
	for _, run := range runs {
		own := slices.DeleteFunc(slices.Clone(runs), func(other Check) bool { return other.Group != run.Group })
		if child == "" && run.Group != "" && own[0] == run {
			items = append(items, object{
				"name": run.Group, "status": gitlabStatus(overall(own)),
				"downstream_pipeline": object{"id": run.id + childOffset, "project_id": c.repo.id, "sha": run.commit},
			})
		}
	}
	return s.page(c, items)
}

// listCommitStatuses has a pipeline's jobs too.
func (s *Server) listCommitStatuses(c *call) reply {
	var items []object
	c.SetPathValue("check", c.URL.Query().Get("pipeline_id"))
	_, child := c.pipelineRuns()
	for _, run := range c.repo.latestRuns(c.PathValue("sha")) {
		if run.Group == child {
			items = append(items, s.jobJSON(c.repo, run))
		}
	}
	return s.page(c, items)
}

func getTrace(c *call) reply {
	if run, ok := c.check(0); ok && !run.Outside {
		return reply{http.StatusOK, plainText(run.Log)}
	}
	return gitlabRefusal(http.StatusNotFound, "404 Not found")
}

func (s *Server) getApprovals(c *call) reply {
	by := []object{}
	for _, review := range c.repo.standing(c.pull, Approve) {
		if !containsFold(c.pull.Reviewers, review.Author) { // asking again takes an approval back
			by = append(by, object{"user": s.gitlabUser(review.Author)})
		}
	}
	required := c.repo.protections[c.pull.Base].Approvals
	return reply{http.StatusOK, object{
		"approved_by": by, "approvals_required": required, "approvals_left": max(0, required-len(by)),
	}}
}

func discussionID(t *Thread) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strconv.Itoa(t.id))))[:40]
}

// listDiscussions also has what is no thread: a note of the system's, and plain comments.
func (s *Server) listDiscussions(c *call) reply {
	system := object{"system": true, "body": "changed this line in version 2 of the diff"}
	items := []object{{"id": "0", "individual_note": true, "notes": []object{system}}}
	for _, text := range c.pull.Comments {
		items = append(items, object{"id": "1", "individual_note": true, "notes": []object{{"body": text}}})
	}
	for _, r := range c.repo.reviews[c.pull.Number] {
		body := map[Verdict]string{Approve: "approved this merge request", Changes: "requested changes"}[r.Verdict]
		if body != "" {
			note := object{"system": true, "body": body, "author": s.gitlabUser(r.Author)}
			items = append(items, object{"id": "2", "individual_note": true, "notes": []object{note}})
		}
	}
	for _, t := range c.repo.threads[c.pull.Number] {
		var notes []object
		for _, comment := range t.Comments {
			notes = append(notes, object{
				"body":       comment.Body,
				"author":     s.gitlabUser(comment.Author),
				"resolvable": true,
				"resolved":   t.Resolved,
				"position":   position(t),
			})
		}
		if !t.Unsent {
			items = append(items, object{"id": discussionID(t), "notes": append(notes, system)})
		}
	}
	return s.page(c, items)
}

func position(t *Thread) object {
	if t.Path == "" {
		return nil
	}
	at := object{
		"head_sha": t.commit,
		"new_path": t.Path,
		"old_path": t.Path,
		"new_line": orNull(t.Line),
		"old_line": nil,
	}
	if t.OldSide {
		at["new_line"], at["old_line"] = nil, t.Line
	}
	return at
}

// inDiscussion looks up the thread that the path names, and reads a change to it.
func inDiscussion(change func(c *call, t *Thread, body string, resolved bool) int) handler {
	return func(c *call) reply {
		threads := c.repo.threads[c.pull.Number]
		i := slices.IndexFunc(threads, func(t *Thread) bool { return discussionID(t) == c.PathValue("discussion") })
		var in struct {
			Body     string
			Resolved bool
		}
		if i < 0 || !c.decode(&in) {
			return gitlabRefusal(http.StatusNotFound, "404 Discussion Not Found")
		}
		return reply{change(c, threads[i], in.Body, in.Resolved), object{}}
	}
}

func addDiscussionNote(c *call, t *Thread, body string, _ bool) int {
	t.Comments = append(slices.Clone(t.Comments), Comment{c.account.Login, c.runQuickActions(body)})
	return http.StatusCreated
}

func resolveDiscussion(_ *call, t *Thread, _ string, resolved bool) int {
	t.Resolved = resolved
	return http.StatusOK
}

func (s *Server) getGitLabIssue(c *call) reply {
	if issue := s.issue(c); issue != nil {
		return reply{http.StatusOK, issue}
	}
	return gitlabRefusal(http.StatusNotFound, "404 Not found")
}
