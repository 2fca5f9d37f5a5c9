package forgetest

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
)

// Link makes pull requests, bottom first, into one of GitHub's own stacks.
func (s *Server) Link(repoName string, numbers []int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.findRepo(repoName).link(numbers)
}

func (r *repo) link(numbers []int) error {
	if len(numbers) < 2 || slices.Min(numbers) < 1 || slices.Max(numbers) > len(r.pulls) {
		return errors.New("a stack needs at least two pull requests")
	}
	for i, n := range numbers {
		switch p := r.pulls[n-1]; {
		case p.Closed || p.Stack != 0:
			return errors.New("pull requests must be open, and in no other stack")
		case i > 0 && p.Base != r.pulls[numbers[i-1]-1].Head:
			return errors.New("each pull request's base must be the head of the one before")
		}
	}
	r.stacks++
	for _, n := range numbers {
		r.pulls[n-1].Stack = r.stacks
	}
	return nil
}

func (s *Server) createStack(c *call) reply {
	var in struct {
		Pulls []int `json:"pull_requests"`
	}
	if !c.decode(&in) {
		return invalidRequest()
	}
	if err := c.repo.link(in.Pulls); err != nil {
		return validationFailed(err.Error())
	}
	return reply{http.StatusCreated, c.repo.stackJSON(c.repo.stacks)}
}

func (s *Server) listStacks(c *call) reply {
	stacks := []object{}
	n, _ := strconv.Atoi(c.URL.Query().Get("pull_request"))
	if n >= 1 && n <= len(c.repo.pulls) && c.repo.pulls[n-1].Stack != 0 {
		stacks = append(stacks, c.repo.stackJSON(c.repo.pulls[n-1].Stack))
	}
	return reply{http.StatusOK, stacks}
}

// unstack releases all but the merged pull requests.
func (s *Server) unstack(c *call) reply {
	answer := notFound()
	for _, p := range c.repo.pulls {
		if p.Stack != 0 && strconv.Itoa(p.Stack) == c.PathValue("stack") && p.MergedTip == "" {
			p.Stack, answer = 0, reply{status: http.StatusNoContent}
		}
	}
	return answer
}

func (r *repo) stackJSON(number int) object {
	var members []object
	for _, p := range r.bottomFirst(number) {
		state := "open"
		if p.Closed {
			state = "closed"
		}
		members = append(members, object{"number": p.Number, "state": state})
	}
	return object{"number": number, "pull_requests": members}
}
