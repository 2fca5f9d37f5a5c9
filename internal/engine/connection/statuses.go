package connection

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/stack"
)

// readAhead asks at once for the pull requests that a survey of some branches is likely to want, and for
// how those stand. On GitHub that is the only request, for each repository that holds some of them.
func (v View) readAhead(ctx context.Context, branches []*stack.Branch) error {
	var repos []forge.Name
	names := map[forge.Name][]string{}
	add := func(repo forge.Name, name string) {
		if name == "" || slices.Contains(names[repo], name) {
			return
		}
		if names[repo] = append(names[repo], name); len(names[repo]) == 1 {
			repos = append(repos, repo)
		}
	}
	for _, b := range branches {
		add(v.headRepo(b), b.Remote.Name)
		add(v.headRepo(b), b.Name)
		if _, isTrunk := v.Snapshot.Trunks[b.Stored.Base()]; b.Parent == nil && !isTrunk {
			add(v.Route.HeadRepo, b.Stored.Base())
		}
	}
	for _, repo := range repos {
		answers, err := v.Server.Statuses(ctx, v.Route.Repo.Name, repo, names[repo])
		if err = v.unlessGone(repo, err); err != nil {
			return err
		}
		for i, answer := range answers {
			v.Server.pulls[forge.Head{Repo: repo, Branch: names[repo][i]}] = answer.Found
			for _, status := range answer.Statuses {
				v.Server.statuses[status.Pull.Number] = status
			}
		}
	}
	return nil
}
