package prengine

import (
	"cmp"
	"context"
	"fmt"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/pr/route"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// After a squash or a rebase merge the base has none of the branch's commits,
// so only the server can tell that they have landed.

// mergedTip returns the commit up to which the branch was last merged. It is empty
// if that is beside the point, or if this clone does not have the commit.
func (j *job) mergedTip(ctx context.Context, s *server) (object.ID, error) {
	if s.pull != nil || s.merged == nil {
		return "", nil
	}
	if wanted := cmp.Or(j.opts.Base, j.configuredBase()); wanted != "" {
		if base, err := j.resolveBase(ctx, wanted); err != nil || base.Branch != s.merged.Base {
			return "", nil //nolint:nilerr // settleBase reports a base that is not there
		}
	}
	id, err := object.ParseID(s.merged.Tip)
	if err != nil {
		return "", nil //nolint:nilerr // a server need not name the commit
	}
	return j.repo.ResolveCommit(ctx, string(id))
}

// checkMerged reports whether all of the branch has been merged, and makes that the
// result. If only a part has, it warns.
func (j *job) checkMerged(ctx context.Context, s *server) (whole bool, err error) {
	merged, err := j.mergedTip(ctx, s)
	if merged == "" {
		return false, err
	}
	if whole, err = j.repo.Contains(ctx, []object.ID{merged}, j.tip); err != nil {
		return false, err
	}
	p, r := s.merged, &j.result
	if whole {
		_ = route.SetLastBase(ctx, j.repo, j.branch, "") // it was that of the merged pull request
		j.warn(fmt.Sprintf("#%d was merged, and %s has no commits since; nothing was pushed or sent", p.Number, j.branch))
		r.Outcome, r.Number, r.URL, r.Base = Unchanged, p.Number, p.URL, p.Base
		r.Title, r.Body, j.textHeldBack = p.Title, p.Body.String(), true
		r.Draft, r.Labels, r.Reviewers, r.Assignees = p.Draft, p.Labels, p.Reviewers, p.Assignees
		return true, nil
	}
	for _, c := range j.input.Commits {
		if c.ID == merged {
			j.warn(fmt.Sprintf("the commits up to %s were merged in #%d, and will be shown again; to drop them, fetch and run: git rebase --onto %s %[1]s %[4]s",
				merged.Short(), p.Number, phrase.Quote(j.serverName(p.Base)), phrase.Quote(j.branch)))
			j.mergedUpTo = merged
		}
	}
	return false, nil
}

// serverName returns the name of a branch of the receiving repository in this clone.
func (j *job) serverName(branch string) string {
	if j.route.BaseRemote == "" {
		return branch
	}
	return j.route.BaseRemote + "/" + branch
}
