package github

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/sanitize"
)

var _ forge.Resolver = (*adapter)(nil)

const (
	commentFields = pageInfo + " nodes { body state author { login } diffHunk originalCommit { oid } }"
	threadFields  = "headRefOid reviewThreads(" + laterPage + ") { " + pageInfo + ` nodes {
    id path line originalLine diffSide subjectType isResolved isOutdated
    comments(first: 100) { ` + commentFields + " } } }"

	moreCommentsQuery = `query MoreComments($thread: ID!, $after: String) {
  node(id: $thread) { ... on PullRequestReviewThread { comments(` + laterPage + ") { " + commentFields + " } } }\n}"
	replyMutation = `mutation Reply($thread: ID!, $body: String!) {
  addPullRequestReviewThreadReply(input: {pullRequestReviewThreadId: $thread, body: $body}) { comment { state } }
}`
	resolveMutation = `mutation Resolve($thread: ID!) {
  resolveReviewThread(input: {threadId: $thread}) { thread { isResolved } }
}`
)

// commentNode is a review, or a comment in one.
type commentNode struct {
	Body, State, DiffHunk  string
	Author                 actor
	Commit, OriginalCommit struct{ Oid string }
}

type threadNode struct {
	ID, Path, DiffSide, SubjectType string
	Line, OriginalLine              int
	IsResolved, IsOutdated          bool
	Comments                        connection[commentNode]
}

func (a *adapter) Threads(ctx context.Context, p *forge.Pull) (threads []forge.Thread, err error) {
	type fields struct {
		HeadRefOid    string
		ReviewThreads connection[threadNode]
	}
	first, err := pullPage[fields](ctx, a, p, "Threads", threadFields, "")
	if err != nil {
		return nil, err
	}
	if first.HeadRefOid == "" {
		return nil, forge.Garbled("the reply names no pull request")
	}
	nodes, err := first.ReviewThreads.all(func(cursor string) (connection[threadNode], error) {
		more, err := pullPage[fields](ctx, a, p, "Threads", threadFields, cursor)
		return more.ReviewThreads, err
	})
	if err != nil {
		return nil, err
	}
	for _, n := range nodes {
		comments, err := n.Comments.all(func(cursor string) (connection[commentNode], error) {
			vars := variables{"thread": n.ID, "after": cursor}
			more, _, err := query[struct{ Node threadNode }](ctx, a, moreCommentsQuery, vars)
			return more.Node.Comments, err
		})
		if err != nil {
			return nil, err
		}
		if thread := threadOf(n, comments, first.HeadRefOid); len(thread.Comments) > 0 {
			threads = append(threads, thread)
		}
	}
	return threads, nil
}

func threadOf(n threadNode, comments []commentNode, head string) forge.Thread {
	t := forge.Thread{
		ID: n.ID, Path: n.Path, Line: n.Line, Commit: head, OldSide: n.DiffSide == "LEFT",
		Outdated: n.IsOutdated, Resolved: n.IsResolved,
	}
	for _, c := range comments {
		if c.State != "PENDING" {
			t.Comments = append(t.Comments, forge.Comment{Author: c.Author.Login, Body: c.Body})
		}
	}
	if n.SubjectType == "FILE" || len(comments) == 0 {
		t.Line = 0
		return t
	}
	t.LineText = forge.QuotedLine(comments[0].DiffHunk)
	if n.IsOutdated || n.Line == 0 {
		t.Line, t.Commit = n.OriginalLine, comments[0].OriginalCommit.Oid
	}
	return t
}

// Reply fails if the reply went into a review that the user has begun, where nobody else sees it.
func (a *adapter) Reply(ctx context.Context, p *forge.Pull, thread forge.Thread, text sanitize.Body) error {
	type added struct {
		AddPullRequestReviewThreadReply struct{ Comment commentNode }
	}
	reply, _, err := query[added](ctx, a, replyMutation, variables{"thread": thread.ID, "body": text.String()})
	switch state := reply.AddPullRequestReviewThreadReply.Comment.State; {
	case err == nil && state == "":
		return forge.Garbled("the reply names no comment")
	case err == nil && state == "PENDING":
		return &forge.RequestError{
			Message: "GitHub put the reply into the review that you have begun, where only you can see it",
			Fixes:   []string{"submit that review at " + p.URL + ", and do not reply again"},
		}
	}
	return err
}

func (a *adapter) Resolve(ctx context.Context, p *forge.Pull, thread forge.Thread) error {
	return ifFineGrained(a.mutate(ctx, resolveMutation, variables{"thread": thread.ID}),
		`give {token} the permission "Contents: write" as well as "Pull requests: write", or resolve it at `+p.URL)
}
