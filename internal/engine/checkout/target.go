package checkout

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
)

// target names a pull request by its number, or else by its branch.
type target struct {
	number        int
	owner, branch string
}

// parseTarget reads what the user typed. An address only ever gives a number in the
// repository that we would ask anyway, so no token follows a link.
func parseTarget(text, host string, repo forge.Name) (target, error) {
	text = strings.TrimSpace(text)
	if number, err := strconv.Atoi(strings.TrimLeft(text, "#!")); err == nil && number > 0 {
		return target{number: number}, nil
	}
	if address, err := url.Parse(text); err == nil && address.Host != "" {
		return parseAddress(address, host, repo)
	}
	owner, branch, qualified := strings.Cut(text, ":")
	if !qualified {
		owner, branch = "", text
	}
	return target{owner: owner, branch: branch}, git.CheckBranchName(branch)
}

func parseAddress(address *url.URL, host string, repo forge.Name) (target, error) {
	for _, mark := range []string{"/-/merge_requests/", "/pull/", "/pulls/"} {
		path, rest, found := strings.Cut(address.Path, mark)
		digits, _, _ := strings.Cut(rest, "/")
		number, err := strconv.Atoi(digits)
		if !found || err != nil || number <= 0 {
			continue
		}
		ours := url.URL{Host: host}
		sameHost := host == "" || strings.EqualFold(address.Hostname(), ours.Hostname())
		if !sameHost || !strings.HasSuffix(strings.ToLower(path), "/"+strings.ToLower(repo.String())) {
			return target{}, failure.Usage.Errorf("that is an address in %s%s, and this clone's pull requests go to %s",
				address.Host, path, repo).
				Hint("run it in a clone of that repository, or name a remote's with --repo OWNER/REPO")
		}
		return target{number: number}, nil
	}
	return target{}, failure.Usage.Errorf("%s is not the address of a pull request", address.Redacted()).
		Hint("give its number, or an address that ends like /pull/12")
}

func (t target) lookUp(ctx context.Context, conn *connection.Connection) (*forge.Checkout, error) {
	if t.number > 0 {
		return conn.Pull(ctx, conn.Repo.Name, t.number)
	}
	repos := slices.Compact([]forge.Name{conn.Repo.Name, conn.HeadRepo})
	if t.owner != "" {
		fork, err := forge.ParseName(t.owner + "/" + conn.Repo.Name.Repo())
		if err != nil {
			return nil, failure.Usage.Errorf("%q cannot be the owner of a repository", t.owner).
				Hint("write BRANCH or OWNER:BRANCH")
		}
		repos = []forge.Name{fork}
	}
	for _, repo := range repos {
		found, err := conn.FindPulls(ctx, conn.Repo.Name, forge.Head{Repo: repo, Branch: t.branch})
		if err != nil {
			return nil, err
		}
		if len(found.Open) > 0 {
			return conn.Pull(ctx, conn.Repo.Name, found.Open[0].Number)
		}
	}
	return nil, failure.Usage.Errorf("%s has no open %s in %s", t.branch, conn.Dialect.Noun, conn.Repo.Name).
		Hint("for one from a fork, give its number or OWNER:BRANCH").
		Next("to get just the branch", advice.Git("fetch"), advice.Git("switch", t.branch))
}

// wholeStack follows the bases of open pull requests down to a trunk, and then up to every top.
// Only a branch of the repository itself can be a base, and only those come along unasked.
func wholeStack(
	ctx context.Context, conn *connection.Connection, p *forge.Pull, isTrunk func(branch string) bool,
) ([]*forge.Pull, error) {
	repo := conn.Repo
	pulls := []*forge.Pull{p}
	isNew := func(p *forge.Pull) bool {
		return !slices.ContainsFunc(pulls, func(known *forge.Pull) bool { return known.Number == p.Number })
	}
	for p.State == forge.Open && !isTrunk(pulls[0].Base) {
		below, err := conn.FindPulls(ctx, repo.Name, forge.Head{Repo: repo.Name, Branch: pulls[0].Base})
		if err != nil {
			return nil, err
		}
		if len(below.Open) == 0 || !isNew(below.Open[0]) {
			break
		}
		pulls = slices.Insert(pulls, 0, below.Open[0])
	}
	for i := 0; p.State == forge.Open && i < len(pulls); i++ {
		if head := pulls[i].Head; !head.Repo.Equal(repo.Name) || isTrunk(head.Branch) {
			continue
		}
		above, err := conn.PullsInto(ctx, repo.Name, pulls[i].Head.Branch)
		if err != nil {
			return nil, err
		}
		for _, child := range above {
			if isNew(child) && child.Head.Repo.Equal(repo.Name) && !isTrunk(child.Head.Branch) {
				pulls = append(pulls, child)
			}
		}
	}
	return pulls, nil
}
