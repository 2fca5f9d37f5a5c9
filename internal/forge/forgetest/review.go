package forgetest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Outcome is how a check stands.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Pending Outcome = "pending"
)

// Check is one run of a job on a pull request's head. A second of the same name is a rerun.
type Check struct {
	Name         string
	Outcome      Outcome
	Summary, Log string
	// Outside marks a commit status from another service, which has no log.
	Outside bool
	// Group is GitHub's workflow, which is "ci" if empty, or GitLab's child pipeline.
	Group string
	// App marks a check run that is no job of GitHub's Actions.
	App bool
	// MayFail is GitLab's allow_failure.
	MayFail bool

	id     int
	commit string
}

// Verdict is what a review says.
type Verdict string

// The verdicts.
const (
	Approve Verdict = "approve"
	Changes Verdict = "changes"
	Remark  Verdict = "comment"
)

// Review is someone's word on a whole pull request.
type Review struct {
	Comment
	Verdict Verdict
	// commit is the head that was reviewed.
	commit string
}

// Comment is what someone wrote.
type Comment struct{ Author, Body string }

// Thread is a discussion of one line of a pull request's head, or with no Line of a file.
type Thread struct {
	Path string
	Line int
	// OldSide means that the line is counted in the base.
	OldSide  bool
	Resolved bool
	// Unsent marks a thread in a review that the viewer has begun.
	Unsent   bool
	Comments []Comment

	id     int
	commit string
}

// feedback is all that has been said of a repository's pull requests.
type feedback struct {
	checks  []Check
	reviews map[int][]Review
	threads map[int][]*Thread
	issues  []string
	lastID  int
}

func (f *feedback) nextID() int {
	f.lastID++
	return f.lastID
}

// onPull runs a change to a pull request, as things stand after any push.
func (s *Server) onPull(repoName string, number int, change func(*repo, *Pull)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.noticePushes()
	r := s.findRepo(repoName)
	change(r, r.pulls[number-1])
}

// AddCheck reports a check on the present head of a pull request.
func (s *Server) AddCheck(repoName string, number int, c Check) {
	s.onPull(repoName, number, func(r *repo, p *Pull) {
		c.id, c.commit = r.nextID(), p.headTip
		r.checks = append(r.checks, c)
	})
}

// AddReview gives a review.
func (s *Server) AddReview(repoName string, number int, review Review) {
	s.onPull(repoName, number, func(r *repo, p *Pull) {
		review.commit = p.headTip
		r.reviews[number] = append(r.reviews[number], review)
		p.ReviewedBy = union(p.ReviewedBy, []string{review.Author})
		p.Reviewers = slices.DeleteFunc(
			slices.Clone(p.Reviewers),
			func(login string) bool { return login == review.Author },
		)
	})
}

// AddThread starts a thread on the present head of a pull request.
func (s *Server) AddThread(repoName string, number int, t Thread) {
	s.onPull(repoName, number, func(r *repo, p *Pull) {
		t.id, t.commit = r.nextID(), p.headTip
		r.threads[number] = append(r.threads[number], &t)
	})
}

// Threads returns copies of a pull request's threads.
func (s *Server) Threads(repoName string, number int) (threads []Thread) {
	s.onPull(repoName, number, func(r *repo, _ *Pull) {
		for _, t := range r.threads[number] {
			threads = append(threads, *t)
		}
	})
	return threads
}

// firstIssue is past the pull requests of any test, with which GitHub's issues share their numbers.
const firstIssue = 700

// AddIssue opens an issue, and returns its number.
func (s *Server) AddIssue(repoName, title string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.findRepo(repoName)
	r.issues = append(r.issues, title)
	return firstIssue + len(r.issues) - 1
}

// issue returns the issue that the path names, or nil.
func (s *Server) issue(c *call) object {
	n, _ := strconv.Atoi(c.PathValue("issue"))
	if n < firstIssue || n >= firstIssue+len(c.repo.issues) {
		return nil
	}
	page := fmt.Sprintf("%s/%s/issues/%d", s.URL, c.repo.Name, n)
	return object{
		"id":       n,
		"iid":      n,
		"number":   n,
		"title":    c.repo.issues[n-firstIssue],
		"html_url": page,
		"web_url":  page,
	}
}

// runs returns every run of a check on a commit, oldest first.
func (r *repo) runs(commit string) []Check {
	return slices.DeleteFunc(slices.Clone(r.checks), func(c Check) bool { return c.commit != commit })
}

// latestRuns leaves out those that were run again.
func (r *repo) latestRuns(commit string) []Check {
	runs := r.runs(commit)
	return slices.DeleteFunc(slices.Clone(runs), func(c Check) bool {
		return slices.ContainsFunc(runs, func(later Check) bool {
			return later.id > c.id && later.Name == c.Name && later.Group == c.Group
		})
	})
}

// overall sums up some checks. Those that may fail do not count.
func overall(checks []Check) Outcome {
	for _, outcome := range []Outcome{Pending, Failed} {
		if slices.ContainsFunc(checks, func(c Check) bool { return c.Outcome == outcome && !c.MayFail }) {
			return outcome
		}
	}
	return Passed
}

// standing returns the reviews whose authors' last verdict is the given one.
func (r *repo) standing(p *Pull, verdict Verdict) (reviews []Review) {
	var decided []string
	for _, review := range slices.Backward(r.reviews[p.Number]) {
		if review.Verdict != Remark && !slices.Contains(decided, review.Author) {
			if decided = append(decided, review.Author); review.Verdict == verdict {
				reviews = append(reviews, review)
			}
		}
	}
	return reviews
}

func (r *repo) hasOpenThreads(p *Pull) bool {
	return slices.ContainsFunc(r.threads[p.Number], func(t *Thread) bool { return !t.Resolved && !t.Unsent })
}

// follow returns the text of a thread's line, and its number in the present head or 0 if that is in doubt.
func (s *Server) follow(r *repo, p *Pull, t *Thread) (text string, line int) {
	lines := func(commit string) []string {
		if t.OldSide {
			commit = r.git(s.headRepo(r, p), "merge-base", commit, p.baseTip)
		}
		return strings.Split(r.gitOutput(s.headRepo(r, p), "cat-file", "blob", commit+":"+t.Path), "\n")
	}
	then := lines(t.commit)
	if t.Line < 1 || t.Line > len(then) {
		return "", 0
	}
	if text = then[t.Line-1]; t.commit == p.headTip {
		return text, t.Line
	}
	return text, slices.Index(lines(p.headTip), text) + 1
}
