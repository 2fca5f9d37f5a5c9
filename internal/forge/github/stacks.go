package github

import (
	"context"
	"fmt"
	"net/http"

	"github.com/git-zerg/git-zerg/internal/forge"
)

var _ forge.Linker = (*adapter)(nil)

func (a *adapter) Unlink(ctx context.Context, p *forge.Pull) (open []int, err error) {
	var stacks []struct {
		Number int
		Pulls  []struct {
			Number int
			State  string
		} `json:"pull_requests"`
	}
	lookup := repoPath(p.Repo, fmt.Sprint("/stacks?pull_request=", p.Number))
	if _, err := a.call(ctx, http.MethodGet, lookup, nil, &stacks); err != nil || len(stacks) == 0 {
		return nil, err
	}
	for _, member := range stacks[0].Pulls {
		if member.State == "open" {
			open = append(open, member.Number)
		}
	}
	unstack := repoPath(p.Repo, fmt.Sprintf("/stacks/%d/unstack", stacks[0].Number))
	_, err = a.call(ctx, http.MethodPost, unstack, nil, nil)
	if forge.ReasonOf(err) == forge.NotFound { // an attempt whose reply was lost has done it
		err = nil
	}
	return open, err
}

func (a *adapter) Link(ctx context.Context, repo forge.Name, bottomFirst []int) error {
	in := map[string][]int{"pull_requests": bottomFirst}
	_, err := a.call(ctx, http.MethodPost, repoPath(repo, "/stacks"), in, nil)
	return err
}
