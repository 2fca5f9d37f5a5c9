package forgetest

import (
	"fmt"
	"slices"
)

func (s *Server) mutationRoot(c *call) node {
	// A fine-grained token stands for one without "Contents: write".
	mutation := func(needsContents bool, change func(input object) any) resolver {
		return func(args object) any {
			input, _ := args["input"].(object)
			switch {
			case needsContents && c.account.FineGrained:
				return graphQLError{"FORBIDDEN", "Resource not accessible by personal access token"}
			case c.account.ReadOnly:
				return graphQLError{"FORBIDDEN", "Resource not accessible by integration"}
			}
			return change(input)
		}
	}
	return node{
		"markPullRequestReadyForReview":   mutation(true, func(input object) any { return s.setDraft(input, false) }),
		"convertPullRequestToDraft":       mutation(true, func(input object) any { return s.setDraft(input, true) }),
		"addPullRequestReviewThreadReply": mutation(false, func(input object) any { return s.addReply(c, input) }),
		"resolveReviewThread":             mutation(true, s.resolveThread),
		"enqueuePullRequest":              mutation(true, s.enqueue),
	}
}

func (s *Server) setDraft(input object, draft bool) any {
	r, p := s.findNode(fmt.Sprint(input["pullRequestId"]))
	switch {
	case p == nil:
		return noSuchNode(input["pullRequestId"])
	case draft && r.NoDrafts:
		return graphQLError{"UNPROCESSABLE", "Draft pull requests are not supported in this repository."}
	}
	p.Draft = draft
	return node{"pullRequest": node{"isDraft": draft}}
}

func (s *Server) addReply(c *call, input object) any {
	_, _, t := s.findThread(input["pullRequestReviewThreadId"])
	if t == nil {
		return noSuchNode(input["pullRequestReviewThreadId"])
	}
	t.Comments = append(slices.Clone(t.Comments), Comment{c.account.Login, fmt.Sprint(input["body"])})
	return node{"comment": node{"state": "SUBMITTED"}}
}

func (s *Server) resolveThread(input object) any {
	_, _, t := s.findThread(input["threadId"])
	if t == nil {
		return noSuchNode(input["threadId"])
	}
	t.Resolved = true
	return node{"thread": node{"isResolved": true}}
}

func (s *Server) enqueue(input object) any {
	r, p := s.findNode(fmt.Sprint(input["pullRequestId"]))
	if p == nil {
		return noSuchNode(input["pullRequestId"])
	}
	o := order{pull: p, tip: fmt.Sprint(input["expectedHeadOid"]), method: r.merging.usual()}
	if why := s.whyNot(r, o); why != "" {
		return graphQLError{"UNPROCESSABLE", why}
	}
	r.queue = append(r.queue, o)
	return node{"mergeQueueEntry": node{"state": "QUEUED"}}
}
