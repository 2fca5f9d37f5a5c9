package connection

import (
	"context"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/pr/route"
)

// IssueTitle asks the forge that receives the current branch's pull requests for the title of an issue.
func IssueTitle(ctx context.Context, to route.Request, number int, onWait func(advice.Notice)) (string, error) {
	repo, err := git.Open(ctx, "")
	if err != nil {
		return "", err
	}
	to.Branch, to.Probe = repo.Branch, true
	found, err := route.Find(ctx, repo, to)
	if err != nil {
		return "", err
	}
	server, err := Open(ctx, repo, found, Options{OnWait: onWait})
	if err != nil {
		return "", err
	}
	issue, err := server.Issue(ctx, server.Repo.Name, number)
	return issue.Title, err
}
