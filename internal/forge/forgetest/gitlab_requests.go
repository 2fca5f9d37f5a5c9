package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const maxGitLabTitle = 255

var draftPrefix = regexp.MustCompile(`(?i)^(draft:|\[draft\]|\(draft\))`)

func gitlabState(p *Pull) string {
	switch {
	case p.MergedTip != "":
		return "merged"
	case p.Closed:
		return "closed"
	}
	return "opened"
}

func (s *Server) listMergeRequests(c *call) reply {
	query := c.URL.Query()
	allows := func(key, value string) bool { return query.Get(key) == "" || query.Get(key) == value }
	var items []object
	for _, p := range slices.Backward(c.repo.pulls) {
		inState := allows("state", gitlabState(p)) || allows("state", "all")
		if inState && allows("source_branch", p.Head) && allows("target_branch", p.Base) {
			items = append(items, s.mergeRequestJSON(c.repo, p))
		}
	}
	return s.page(c, items)
}

func (s *Server) getMergeRequest(c *call) reply {
	r, p := c.repo, c.pull
	body := s.mergeRequestJSON(r, p)
	found := s.gitlabObstacle(r, p)
	body["detailed_merge_status"], body["has_conflicts"] = found, found == hasConflict || found == "checking"
	body["head_pipeline"] = s.headPipeline(r, p)
	if c.URL.Query().Get("include_diverged_commits_count") == "true" {
		behind := r.git(s.headRepo(r, p), "rev-list", "--count", p.headTip+".."+r.tip(p.Base))
		body["diverged_commits_count"], _ = strconv.Atoi(behind)
	}
	return reply{http.StatusOK, body}
}

// mergeRequestFields are those of a create and of an update.
type mergeRequestFields struct {
	Title, Description *string
	Source             string  `json:"source_branch"`
	Target             string  `json:"target_branch"`
	TargetProject      int     `json:"target_project_id"`
	AddLabels          string  `json:"add_labels"`
	Assignees          *[]int  `json:"assignee_ids"`
	Reviewers          *[]int  `json:"reviewer_ids"`
	Labels             *string `json:"labels"`
	StateEvent         string  `json:"state_event"`
	Squash             *bool
	Collaborate        bool `json:"allow_collaboration"`
}

func (s *Server) createMergeRequest(c *call) reply {
	var in mergeRequestFields
	if !c.decode(&in) || in.Title == nil || in.Source == "" || in.Target == "" {
		return reply{http.StatusBadRequest, object{"error": "title, source_branch or target_branch is missing"}}
	}
	target := s.firstRepo(func(r *repo) bool { return r.id == cmp.Or(in.TargetProject, c.repo.id) })
	switch {
	case target == nil || target != c.repo && c.repo.Parent != target.Name:
		return gitlabRefusal(http.StatusUnprocessableEntity,
			[]string{"Source project is not a fork of the target project"})
	case c.repo.tip(in.Source) == "":
		return gitlabRefusal(http.StatusBadRequest, object{"source_branch": []string{"does not exist"}})
	}
	for _, p := range target.pulls {
		if !p.Closed && p.Base == in.Target && p.Head == in.Source && p.HeadRepo == c.repo.Name {
			return gitlabRefusal(http.StatusConflict, []string{
				fmt.Sprint("Another open merge request already exists for this source branch: !", p.Number),
			})
		}
	}
	c.pull = &Pull{Author: c.account.Login, Head: in.Source, HeadRepo: c.repo.Name, MaintainersMayPush: in.Collaborate}
	c.repo = target
	if refused := s.applyFields(c, in); refused != nil {
		return *refused
	}
	target.add(c.pull)
	s.noticePushes()
	return reply{http.StatusCreated, s.mergeRequestJSON(target, c.pull)}
}

func (s *Server) updateMergeRequest(c *call) reply {
	var in mergeRequestFields
	if !c.decode(&in) || in == (mergeRequestFields{}) {
		return reply{http.StatusBadRequest, object{"error": "at least one parameter must be provided"}}
	}
	if refused := s.applyFields(c, in); refused != nil {
		return *refused
	}
	return reply{http.StatusOK, s.mergeRequestJSON(c.repo, c.pull)}
}

func (s *Server) applyFields(c *call, in mergeRequestFields) (refused *reply) {
	p := c.pull
	switch {
	case in.Target != "" && c.repo.tip(in.Target) == "":
		return new(gitlabRefusal(http.StatusBadRequest, object{"target_branch": []string{"does not exist"}}))
	case in.Title != nil && utf8.RuneCountInString(*in.Title) > maxGitLabTitle:
		return new(gitlabRefusal(http.StatusBadRequest,
			object{"title": []string{"is too long (maximum is 255 characters)"}}))
	case in.Title != nil:
		p.Title, p.Draft = *in.Title, draftPrefix.MatchString(*in.Title)
	}
	if in.Target != "" {
		p.Base, p.baseTip = in.Target, c.repo.tip(in.Target) // only a push merges
	}
	p.squash, p.Closed = cmp.Or(in.Squash, p.squash), p.Closed || in.StateEvent == "close"
	if in.Description != nil {
		p.Body = c.runQuickActions(*in.Description)
	}
	if c.account.Outsider { // the rest is dropped without a word
		return nil
	}
	if in.Labels != nil {
		p.Labels, in.AddLabels = nil, *in.Labels+","+in.AddLabels
	}
	c.addGitLabLabels(strings.FieldsFunc(in.AddLabels, func(r rune) bool { return r == ',' }))
	for list, ids := range map[*[]string]*[]int{&p.Assignees: in.Assignees, &p.Reviewers: in.Reviewers} {
		if ids != nil {
			*list = s.loginsOf(*ids)
		}
	}
	if in.Reviewers != nil { // those who have reviewed stay so, if they are still listed
		p.ReviewedBy = slices.DeleteFunc(slices.Clone(p.ReviewedBy), func(login string) bool {
			return !containsFold(p.Reviewers, login)
		})
		p.Reviewers = slices.DeleteFunc(p.Reviewers, func(login string) bool {
			return containsFold(p.ReviewedBy, login)
		})
	}
	return nil
}

// addGitLabLabels creates each label that the project lacks. Case matters.
func (c *call) addGitLabLabels(names []string) {
	for _, name := range names {
		for _, list := range []*[]string{&c.repo.Labels, &c.pull.Labels} {
			if !slices.Contains(*list, name) {
				*list = append(slices.Clone(*list), name)
			}
		}
	}
}

func (s *Server) loginsOf(ids []int) (logins []string) {
	for _, id := range ids {
		if id >= 1 && id <= len(s.logins) {
			logins = append(logins, s.logins[id-1])
		}
	}
	return logins
}

func (s *Server) listReviewers(c *call) reply {
	var items []object
	for _, login := range union(c.pull.ReviewedBy, c.pull.Reviewers) {
		state := "reviewed"
		isTheirs := func(r Review) bool { return r.Author == login }
		if containsFold(c.pull.Reviewers, login) {
			state = "unreviewed"
		} else if slices.ContainsFunc(c.repo.standing(c.pull, Changes), isTheirs) {
			state = "requested_changes"
		} else if slices.ContainsFunc(c.repo.standing(c.pull, Approve), isTheirs) {
			state = "approved"
		}
		items = append(items, object{"user": s.gitlabUser(login), "state": state})
	}
	return s.page(c, items)
}

func (s *Server) addNote(c *call) reply {
	var in struct{ Body string }
	if !c.decode(&in) || in.Body == "" {
		return reply{http.StatusBadRequest, object{"error": "body is missing"}}
	}
	text := c.runQuickActions(in.Body)
	if text == "" {
		return reply{http.StatusAccepted, object{"commands_changes": object{}}}
	}
	c.pull.Comments = append(slices.Clone(c.pull.Comments), text)
	return reply{http.StatusCreated, object{"body": text}}
}

func (s *Server) mergeRequestJSON(r *repo, p *Pull) object {
	out := object{
		"id":                1000*r.id + p.Number,
		"iid":               p.Number,
		"project_id":        r.id,
		"target_project_id": r.id,
		"source_project_id": nil,
		"web_url":           fmt.Sprintf("%s/%s/-/merge_requests/%d", s.URL, r.Name, p.Number),
		"references": object{
			"short": fmt.Sprint("!", p.Number),
			"full":  fmt.Sprint(r.Name, "!", p.Number),
		},
		"title":                      p.Title,
		"description":                p.Body,
		"draft":                      p.Draft,
		"state":                      gitlabState(p),
		"source_branch":              p.Head,
		"target_branch":              p.Base,
		"sha":                        cmp.Or(p.MergedTip, p.headTip),
		"author":                     s.gitlabUser(p.Author),
		"assignees":                  s.gitlabUsers(p.Assignees),
		"reviewers":                  s.gitlabUsers(union(p.ReviewedBy, p.Reviewers)),
		"labels":                     append([]string{}, p.Labels...),
		"created_at":                 "2024-01-02T03:04:05.000Z",
		"detailed_merge_status":      "unchecked",
		"merge_commit_sha":           orNull(p.mergeCommit),
		"squash":                     r.squashes(p),
		"allow_collaboration":        p.MaintainersMayPush,
		"force_remove_source_branch": r.merging.DeleteBranch,
	}
	if head := s.findRepo(p.HeadRepo); head != nil {
		out["source_project_id"] = head.id
	}
	return out
}
