package forge

import (
	"context"
	"fmt"
	"net/http"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// SetDraft turns p into a draft, or marks it ready for review. Only the
// GraphQL API can do that.
func (c *Client) SetDraft(ctx context.Context, p *Pull, draft bool) error {
	doing, mutation := fmt.Sprintf("mark pull request #%d ready for review", p.Number), "markPullRequestReadyForReview"
	if draft {
		doing, mutation = fmt.Sprintf("turn pull request #%d into a draft", p.Number), "convertPullRequestToDraft"
	}
	if p.nodeID == "" {
		return failure.Failed.Errorf("could not %s: %s has no GraphQL API", doing, c.api.Host).
			Hint(`change it at %s; on Gitea, a title that starts with "WIP:" makes a draft`, p.URL)
	}
	var in struct {
		Query     string `json:"query"`
		Variables struct {
			ID string `json:"id"`
		} `json:"variables"`
	}
	in.Query = "mutation($id: ID!) { " + mutation + "(input: {pullRequestId: $id}) { pullRequest { isDraft } } }"
	in.Variables.ID = p.nodeID

	var reply struct {
		Errors []struct{ Type, Message string }
	}
	if err := c.call(ctx, request{doing: doing, method: http.MethodPost, path: c.api.graphQL(), in: in, out: &reply}); err != nil {
		return err
	}
	if len(reply.Errors) > 0 { // they come with status 200
		status, first := http.StatusOK, reply.Errors[0]
		if first.Type == "FORBIDDEN" || first.Type == "INSUFFICIENT_SCOPES" {
			status = http.StatusForbidden
		}
		return c.explain(doing, &apiError{reason: classify(status, nil, first.Message), message: c.quote(first.Message)})
	}
	p.Draft = draft
	return nil
}
