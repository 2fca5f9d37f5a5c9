package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"
)

// GitHub's limits, in code points.
const (
	maxTitle = 256
	maxBody  = 65536
)

// Pull is a pull request as the server holds it.
type Pull struct {
	Number      int
	Title, Body string
	Author      string
	Base, Head  string // branch names
	HeadRepo    string // OWNER/NAME
	Draft       bool
	Closed      bool
	// MergedTip is the head's commit when a closed pull request was merged, if it was.
	MergedTip string

	Labels, Reviewers, Teams, Assignees []string
	// ReviewedBy is who has given a review.
	ReviewedBy []string
	Comments   []string
	// Mergeable, if set, is GitHub's mergeable_state, in place of what git says.
	Mergeable string
	// Stack is the number of GitHub's own stack that it is linked in, or 0.
	Stack int
	// Commands are the quick actions that GitLab has run for it.
	Commands []string
	// MaintainersMayPush lets those who may push to the repository push to its branch in a fork.
	MaintainersMayPush bool

	baseTip, headTip string // as last seen
	mergeCommit      string
	pipelineAt       string // the commit of its last pipeline on GitLab
	squash           *bool  // GitLab's mark, if it was set
}

// Pulls returns copies of a repository's pull requests, oldest first.
func (s *Server) Pulls(repoName string) []Pull {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noticePushes()
	var pulls []Pull
	if r := s.findRepo(repoName); r != nil {
		for _, p := range r.pulls {
			pulls = append(pulls, *p)
		}
	}
	return pulls
}

// PutPull stores p unchecked, as if a person had saved it on the web site:
// a new pull request if p.Number is zero, and otherwise an edit.
func (s *Server) PutPull(repoName string, p Pull) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.findRepo(repoName)
	if p.HeadRepo == "" {
		p.HeadRepo = r.Name
	}
	if p.Number == 0 {
		r.add(&p)
		return
	}
	r.pulls[p.Number-1] = &p
}

func (r *repo) add(p *Pull) {
	r.pulls = append(r.pulls, p)
	p.Number = len(r.pulls)
}

func (s *Server) getPull(c *call) reply {
	body, state := s.pullJSON(c.repo, c.pull), "clean"
	if s.conflicts(c.repo, c.pull) {
		state = "dirty"
	}
	body["mergeable_state"] = cmp.Or(c.pull.Mergeable, state)
	body["maintainer_can_modify"] = c.pull.MaintainersMayPush
	return reply{http.StatusOK, body}
}

func (s *Server) listPulls(c *call) reply {
	query := c.URL.Query()
	var items []object
	for _, p := range slices.Backward(c.repo.pulls) {
		state := query.Get("state")
		inState := state == "all" || p.Closed == (state == "closed")
		onBase := query.Get("base") == "" || query.Get("base") == p.Base
		if inState && onBase && matchesHead(c.repo, p, query.Get("head")) {
			items = append(items, s.pullJSON(c.repo, p))
		}
	}
	return s.page(c, items)
}

// matchesHead has both quirks of GitHub's filter: a bare branch name is
// ignored, and a fork with the same owner as its parent is never found.
func matchesHead(r *repo, p *Pull, filter string) bool {
	owner, branch, qualified := strings.Cut(filter, ":")
	switch {
	case !qualified:
		return true
	case strings.EqualFold(owner, r.owner()):
		return p.HeadRepo == r.Name && p.Head == branch
	}
	return strings.HasPrefix(strings.ToLower(p.HeadRepo), strings.ToLower(owner)+"/") && p.Head == branch
}

type newPull struct {
	Title, Body, Head, Base string
	HeadRepo                string `json:"head_repo"`
	Draft                   bool
	MaintainerCanModify     *bool `json:"maintainer_can_modify"`
}

func (s *Server) createPull(c *call) reply {
	var in newPull
	if !c.decode(&in) || in.Title == "" || in.Head == "" || in.Base == "" {
		return invalidRequest()
	}
	if c.account.App && c.repo.NoActionsPulls {
		return refusal(http.StatusForbidden, "GitHub Actions is not permitted to create or approve pull requests.")
	}
	if c.account.FineGrained && !c.account.Member && c.repo.owner() != c.account.Login {
		return c.notAccessible("pull_requests=write")
	}
	if c.account.FineGrained {
		return validationFailed(pullProblem("not all refs are readable"))
	}
	head, branch := s.findHead(c.repo, in)
	if problems := c.repo.checkBranches(in.Base, head, branch); problems != nil {
		return validationFailed(problems...)
	}
	if problems := checkLengths(in.Title, in.Body); problems != nil {
		return validationFailed(problems...)
	}
	if in.Draft && c.repo.NoDrafts {
		return unprocessable("Draft pull requests are not supported in this repository.")
	}
	mayModify := in.MaintainerCanModify == nil || *in.MaintainerCanModify
	if head != c.repo && mayModify && !strings.EqualFold(head.owner(), c.account.Login) {
		return validationFailed(pullProblem("fork_collab Fork collab can't be granted by someone without permission"))
	}
	p := &Pull{
		Title: in.Title, Body: in.Body, Author: c.account.Login,
		Base: in.Base, Head: branch, HeadRepo: head.Name,
		Draft: in.Draft, MaintainersMayPush: head != c.repo && mayModify,
	}
	c.repo.add(p)
	s.noticePushes()
	return reply{http.StatusCreated, s.pullJSON(c.repo, p)}
}

// findHead returns the repository, or nil, and the branch that in names.
func (s *Server) findHead(base *repo, in newPull) (*repo, string) {
	owner, branch, qualified := strings.Cut(in.Head, ":")
	if !qualified {
		owner, branch = base.owner(), in.Head
	}
	switch {
	case in.HeadRepo != "":
		return s.findRepo(in.HeadRepo), branch
	case strings.EqualFold(owner, base.owner()):
		return base, branch
	}
	isFork := func(r *repo) bool { return r.Parent == base.Name && strings.EqualFold(r.owner(), owner) }
	return s.firstRepo(isFork), branch
}

func (r *repo) checkBranches(base string, head *repo, branch string) (problems []any) {
	baseTip, headTip := r.tip(base), ""
	if head != nil {
		headTip = head.tip(branch)
	}
	if baseTip == "" {
		problems = append(problems, invalidField("base"))
	}
	if headTip == "" {
		problems = append(problems, invalidField("head"))
	}
	if problems != nil {
		return problems
	}
	for _, p := range r.pulls {
		if !p.Closed && p.Base == base && p.Head == branch && p.HeadRepo == head.Name {
			return []any{pullProblem(fmt.Sprintf("A pull request already exists for %s:%s.", head.owner(), branch))}
		}
	}
	switch r.git(head, "merge-base", baseTip, headTip) {
	case "":
		return []any{pullProblem(fmt.Sprintf("The %s branch has no history in common with %s", branch, base))}
	case headTip:
		return []any{pullProblem(fmt.Sprintf("No commits between %s and %s", base, branch))}
	}
	return nil
}

func checkLengths(title, body string) (problems []any) {
	if utf8.RuneCountInString(title) > maxTitle {
		problems = append(problems, tooLong("title", maxTitle))
	}
	if utf8.RuneCountInString(body) > maxBody {
		problems = append(problems, tooLong("body", maxBody))
	}
	return problems
}

func (s *Server) editPull(c *call) reply {
	p := c.pull
	in := struct{ Title, Body, Base, State string }{Title: p.Title, Body: p.Body}
	if !c.decode(&in) {
		return invalidRequest()
	}
	if problems := checkLengths(in.Title, in.Body); problems != nil {
		return validationFailed(problems...)
	}
	if in.Base != "" && p.Stack != 0 { // even the same base is refused, and the rest still applies
		p.Title, p.Body = in.Title, in.Body
		return validationFailed(pullProblem(
			"Cannot change the base branch because the pull request is part of a stack."))
	}
	if in.Base = cmp.Or(in.Base, p.Base); in.Base != p.Base {
		switch tip := c.repo.tip(in.Base); {
		case p.Closed:
			return validationFailed(pullProblem("Cannot change the base branch of a closed pull request."))
		case tip == "":
			return validationFailed(invalidField("base"))
		case s.contains(c.repo, p, tip, p.headTip):
			return validationFailed(pullProblem(fmt.Sprintf(
				"There are no new commits between base branch '%s' and head branch '%s'", in.Base, p.Head)))
		}
	}
	p.Title, p.Body, p.Base = in.Title, in.Body, in.Base
	if in.State != "" {
		p.Closed = in.State == "closed"
	}
	return reply{http.StatusOK, s.pullJSON(c.repo, p)}
}

func (s *Server) pullJSON(r *repo, p *Pull) object {
	branch := object{"ref": p.Head, "sha": p.headTip, "repo": nil} // of a deleted fork
	out := object{
		"number":              p.Number,
		"node_id":             nodeID(r, p),
		"html_url":            fmt.Sprintf("%s/%s/pull/%d", s.URL, r.Name, p.Number),
		"state":               "open",
		"title":               p.Title,
		"body":                nil,
		"draft":               p.Draft,
		"user":                user(p.Author),
		"base":                object{"ref": p.Base, "repo": s.repoJSON(r)},
		"head":                branch,
		"merged_at":           nil,
		"labels":              objects("name", p.Labels),
		"assignees":           objects("login", p.Assignees),
		"requested_reviewers": objects("login", p.Reviewers),
		"requested_teams":     objects("slug", p.Teams),
	}
	if p.Body != "" {
		out["body"] = p.Body
	}
	if p.Stack != 0 {
		out["stack"] = object{"number": p.Stack}
	}
	if p.Closed {
		out["state"] = "closed"
	}
	if head := s.findRepo(p.HeadRepo); head != nil {
		branch["label"], branch["repo"] = head.owner()+":"+p.Head, s.repoJSON(head)
	}
	if p.MergedTip != "" {
		out["merged_at"], branch["sha"] = "2024-01-02T03:04:05Z", p.MergedTip
	}
	return out
}

func nodeID(r *repo, p *Pull) string { return fmt.Sprintf("PR_%d_%d", r.id, p.Number) }

func objects(key string, values []string) []object {
	out := []object{}
	for _, v := range values {
		out = append(out, object{key: v})
	}
	return out
}
