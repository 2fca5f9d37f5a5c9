package gitea

import (
	"context"
	"fmt"
	"slices"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// listings are the replies that a [forge.Reading] need not ask for again. The server
// ignores a filter by head, so every branch's question leads to the same list.
type listings struct {
	reading *forge.Reading
	pages   map[pageKey]listPage
	// awaited outlasts a reading: a later one of the same run is for text and state.
	awaited map[pullKey][]string
}

type pageKey struct {
	repo   forge.Name
	state  sdk.StateType
	number int
}

type listPage struct {
	replies []*sdk.PullRequest
	next    int
}

type pullKey struct {
	repo   forge.Name
	number int
}

// RecentPulls reads the newest page. If a busy repository has none from head there,
// nor an open one, it asks for head's own into the default branch.
func (a *adapter) RecentPulls(ctx context.Context, repo forge.Name, head forge.Head) ([]*forge.Pull, bool, error) {
	if forge.ReadingOf(ctx) == nil {
		ctx = forge.NewReading(ctx)
		clear(a.listed.awaited)
	}
	fromHead := forge.Filter{Head: head}.Matches
	pulls, next, err := a.listPulls(ctx, pageKey{repo, sdk.StateAll, 1}, head)
	if err == nil && next > 1 {
		var older []*forge.Pull
		older, err = a.olderPulls(ctx, repo, head, slices.ContainsFunc(pulls, fromHead))
		pulls = append(slices.DeleteFunc(pulls, func(p *forge.Pull) bool { return p.State == forge.Open }), older...)
	}
	merged := slices.IndexFunc(pulls, func(p *forge.Pull) bool { return p.State == forge.Merged && fromHead(p) })
	if err == nil && merged >= 0 {
		pulls[merged].Tip, err = a.mergedTip(ctx, pulls[merged])
	}
	return pulls, true, err
}

// olderPulls returns all that are open and, if head has none anywhere so far, its last one that is not.
func (a *adapter) olderPulls(ctx context.Context, repo forge.Name, head forge.Head, seen bool) ([]*forge.Pull, error) {
	filter := forge.Filter{Head: head}
	pulls, err := a.OpenPulls(ctx, repo, filter)
	if err != nil || seen || a.repos[repo] == nil || slices.ContainsFunc(pulls, filter.Matches) {
		return pulls, err
	}
	last, _, err := a.api(ctx).GetPullRequestByBaseHead(repo.Owner(), repo.Repo(), a.repos[repo].DefaultBranch,
		qualified(head, repo))
	if forge.ReasonOf(err) == forge.NotFound {
		return pulls, nil
	}
	return append(pulls, a.pull(repo, last)), err
}

// mergedTip returns the commit that was merged, or "" if the server no longer knows.
// A reply's head.sha will not do: it follows the branch, whose name may be in use again.
func (a *adapter) mergedTip(ctx context.Context, p *forge.Pull) (string, error) {
	name := fmt.Sprintf("refs/pull/%d/head", p.Number)
	refs, _, err := a.api(ctx).GetRepoRefs(p.Repo.Owner(), p.Repo.Repo(), name)
	for _, ref := range refs {
		if ref != nil && ref.Ref == name && ref.Object != nil {
			return ref.Object.SHA, nil
		}
	}
	if forge.ReasonOf(err) == forge.NotFound {
		err = nil
	}
	return "", err
}

func (a *adapter) OpenPulls(ctx context.Context, repo forge.Name, filter forge.Filter) ([]*forge.Pull, error) {
	return forge.AllPages(func(number int) ([]*forge.Pull, int, error) {
		return a.listPulls(ctx, pageKey{repo, sdk.StateOpen, number}, filter.Head)
	})
}

// listPulls reads one page, and the awaited reviews of the open pull requests from head.
func (a *adapter) listPulls(ctx context.Context, key pageKey, head forge.Head) (pulls []*forge.Pull, _ int, _ error) {
	listed, err := a.pageOnce(ctx, key)
	for _, r := range listed.replies {
		p := a.pull(key.repo, r)
		if err == nil && p.State == forge.Open && head.Branch != "" && (forge.Filter{Head: head}).Matches(p) {
			p.Reviewers, err = a.awaitedOnce(ctx, p)
		}
		pulls = append(pulls, p)
	}
	return pulls, listed.next, err
}

func (a *adapter) pageOnce(ctx context.Context, key pageKey) (listPage, error) {
	if reading := forge.ReadingOf(ctx); reading == nil || reading != a.listed.reading {
		a.listed.reading, a.listed.pages = reading, map[pageKey]listPage{}
	}
	if known, ok := a.listed.pages[key]; ok {
		return known, nil
	}
	listed, err := a.readPage(ctx, key)
	if err == nil {
		a.listed.pages[key] = listed
	}
	return listed, err
}

func (a *adapter) awaitedOnce(ctx context.Context, p *forge.Pull) ([]string, error) {
	key := pullKey{p.Repo, p.Number}
	if known, ok := a.listed.awaited[key]; ok && forge.ReadingOf(ctx) != nil {
		return slices.Clone(known), nil
	}
	names, err := a.awaited(ctx, p)
	if a.listed.awaited == nil {
		a.listed.awaited = map[pullKey][]string{}
	}
	if err == nil {
		a.listed.awaited[key] = slices.Clone(names)
	}
	return names, err
}

// lastPause ends the wait for a repository's first push, after nearly four seconds in all.
const lastPause = 2 * time.Second

// readPage asks again after a 404, which a repository gives until its first push has been worked off.
func (a *adapter) readPage(ctx context.Context, key pageKey) (listPage, error) {
	opts := sdk.ListPullRequestsOptions{ListOptions: page(key.number), State: key.state}
	if key.state == sdk.StateAll {
		opts.Sort = "recentupdate"
	}
	turnedOn := a.repos[key.repo] != nil && a.repos[key.repo].HasPullRequests
	for pause := 250 * time.Millisecond; ; pause *= 2 {
		replies, resp, err := a.api(ctx).ListRepoPullRequests(key.repo.Owner(), key.repo.Repo(), opts)
		if forge.ReasonOf(err) != forge.NotFound || !turnedOn || pause > lastPause {
			const fix = "check that the repository has a first branch, and has pull requests turned on in its settings"
			return listPage{replies, nextPage(resp)}, ifNotFound(err, fix)
		}
		if err := a.sleep(ctx, pause); err != nil {
			return listPage{}, err
		}
	}
}
