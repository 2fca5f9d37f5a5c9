package forgetest

import (
	"net/http"
	"slices"
)

const (
	maxReviewers = 15
	maxAssignees = 10
)

func (s *Server) listLabels(c *call) reply {
	return s.page(c, objects("name", c.repo.Labels))
}

func (s *Server) addLabels(c *call) reply {
	var in struct{ Labels []string }
	if !c.decode(&in) {
		return invalidRequest()
	}
	if c.account.Outsider {
		return refusal(http.StatusForbidden, "Must have admin rights to Repository.")
	}
	all := union(c.repo.Labels, in.Labels)
	if len(all) > len(c.repo.Labels) && c.repo.NoNewLabels {
		return refusal(http.StatusForbidden, "You do not have permission to create labels on this repository.")
	}
	c.repo.Labels = all
	c.pull.Labels = union(c.pull.Labels, in.Labels)
	return reply{http.StatusOK, objects("name", c.pull.Labels)}
}

// addAssignees drops, without a word, whoever cannot be assigned.
func (s *Server) addAssignees(c *call) reply {
	var in struct{ Assignees []string }
	if !c.decode(&in) || len(in.Assignees) > maxAssignees {
		return invalidRequest()
	}
	for _, login := range in.Assignees {
		if !c.account.Outsider && (login == c.account.Login || containsFold(c.repo.Collaborators, login)) {
			c.pull.Assignees = union(c.pull.Assignees, []string{login})
		}
	}
	return reply{http.StatusCreated, object{"number": c.pull.Number, "assignees": objects("login", c.pull.Assignees)}}
}

// requestReviewers adds everybody in the request, or nobody.
func (s *Server) requestReviewers(c *call) reply {
	var in struct {
		Reviewers []string
		Teams     []string `json:"team_reviewers"`
	}
	switch {
	case !c.decode(&in) || len(in.Reviewers)+len(in.Teams) > maxReviewers:
		return invalidRequest()
	case containsFold(in.Reviewers, c.pull.Author):
		return unprocessable("Review cannot be requested from pull request author.")
	case c.account.App && len(in.Teams) > 0:
		return validationFailed("Could not resolve to a node with the global id of 'T_kwDOAAAAAc4AAAAB'.")
	case !subset(in.Reviewers, c.repo.Collaborators) || !subset(in.Teams, c.repo.Teams):
		return unprocessable("Reviews may only be requested from collaborators. " +
			"One or more of the users or teams you specified is not a collaborator of the " +
			c.repo.Name + " repository.")
	}
	c.pull.Reviewers = union(c.pull.Reviewers, in.Reviewers)
	c.pull.Teams = union(c.pull.Teams, in.Teams)
	return reply{http.StatusCreated, s.pullJSON(c.repo, c.pull)}
}

func (s *Server) listReviews(c *call) reply {
	var reviews []object
	given := c.repo.reviews[c.pull.Number]
	for _, r := range given {
		state := map[Verdict]string{Approve: "APPROVED", Changes: "CHANGES_REQUESTED", Remark: "COMMENTED"}[r.Verdict]
		reviews = append(reviews, object{"user": user(r.Author), "state": state, "commit_id": r.commit})
	}
	for _, login := range c.pull.ReviewedBy {
		if !slices.ContainsFunc(given, func(r Review) bool { return r.Author == login }) {
			reviews = append(reviews, object{"user": user(login), "state": "COMMENTED"})
		}
	}
	return s.page(c, reviews)
}

func (s *Server) listComments(c *call) reply { return s.page(c, objects("body", c.pull.Comments)) }

func (s *Server) addComment(c *call) reply {
	var in struct{ Body string }
	if !c.decode(&in) || in.Body == "" {
		return invalidRequest()
	}
	c.pull.Comments = append(slices.Clone(c.pull.Comments), in.Body)
	return reply{http.StatusCreated, object{"body": in.Body}}
}

func (s *Server) findNode(id string) (*repo, *Pull) {
	for _, r := range s.repos {
		for _, p := range r.pulls {
			if nodeID(r, p) == id {
				return r, p
			}
		}
	}
	return nil, nil
}

// union returns a new slice, so that copies handed out earlier never change.
func union(list, more []string) []string {
	list = slices.Clone(list)
	for _, name := range more {
		if !containsFold(list, name) {
			list = append(list, name)
		}
	}
	return list
}

func subset(names, of []string) bool { return len(union(of, names)) == len(of) }
