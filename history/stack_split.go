package history

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// SplitStack cuts the current branch into a stack, and changes no commit: after
// the named commits or, with none, into the fewest parts within zerg.sizeWarning.
// The new branches are named from their subjects, and the top keeps its name.
//
// Of opts, it heeds Dir, Base, Feature, Wait, DryRun and Warn.
func SplitStack(ctx context.Context, opts Options, after []string) (*Result, error) {
	return withSession(ctx, newOperation(CommandSplitStack), opts, func(s *session) error {
		k, err := s.newRestacker(ctx, opts.Base, s.newChange())
		if err != nil {
			return err
		}
		b, err := k.currentBranch()
		if err != nil {
			return err
		}
		commits, err := s.store.Commits(b.Commits)
		if err != nil {
			return err
		}
		cuts, err := k.cutsIn(ctx, b, commits, after)
		if err != nil {
			return err
		}
		s.result.Base = b.ParentName()
		if len(cuts) > 0 {
			if err := k.cut(b, cuts); err != nil {
				return err
			}
		}
		return k.finish(ctx)
	})
}

// cutsIn returns the commits after which to cut, oldest first.
func (k *restacker) cutsIn(ctx context.Context, b *stack.Branch, commits []*object.Commit, named []string) (cuts []object.ID, err error) {
	if slices.ContainsFunc(commits, func(c *object.Commit) bool { return len(c.Parents) != 1 }) {
		return nil, failure.Failed.Errorf("%s has merges, and only a straight line can be cut", b.Name).Hint("first run: git zerg rewrite --linear")
	}
	if len(named) == 0 {
		limit, err := stack.SizeLimit(k.repo.Config)
		if err != nil || limit == 0 {
			return nil, err
		}
		return stack.Cuts(ctx, k.repo, commits, limit)
	}
	listHint := "list the branch's commits with: git log --oneline " + phrase.Quote(string(k.forest.Below(b)[0])[:12]+"..")
	for _, rev := range named {
		c, err := k.commitNamed(ctx, rev, listHint)
		switch {
		case err != nil:
			return nil, err
		case c.ID == b.Tip:
			return nil, failure.Usage.Errorf("%s is the tip, so a cut after it would leave nothing on %s", c.Label(), b.Name).Hint("%s", listHint)
		case !slices.Contains(b.Commits, c.ID):
			return nil, failure.Usage.Errorf("%s is not among the commits that %s has and %s lacks", c.Label(), b.Name, b.ParentName()).Hint("%s", listHint)
		}
		cuts = append(cuts, c.ID)
	}
	slices.SortFunc(cuts, k.forest.Graph.Compare)
	return slices.Compact(cuts), nil
}

// cut makes a branch at each of the cuts, and records the parents.
func (k *restacker) cut(b *stack.Branch, cuts []object.ID) error {
	parent, fork, start := b.ParentName(), b.Fork, k.forest.Below(b)[0]
	for _, tip := range append(cuts, b.Tip) {
		part, err := k.store.Commits(k.forest.Graph.Between(tip, start))
		if err != nil {
			return err
		}
		report := newBranchResult(b.Name, parent, tip)
		report.After = exportAll(part)
		record := b.Record
		if tip != b.Tip {
			lead := part[max(0, slices.IndexFunc(part, k.hasRealSubject))]
			report.Name, report.State, report.OldTip, record = stack.NameFor(lead.Subject(), b.Name, k.isTaken), BranchCreated, "", stack.Record{}
			k.change.Refs = append(k.change.Refs, git.RefUpdate{Name: git.BranchPrefix + report.Name, New: tip})
		}
		k.record(report.Name, record.On(parent, fork, k.usual))
		k.reports = append(k.reports, report.withLists())
		parent, fork, start = report.Name, tip, tip
	}
	k.change.Summary = "into " + phrase.Count(len(k.reports), "branch")
	return nil
}

func (k *restacker) hasRealSubject(c *object.Commit) bool {
	marker, _ := message.CutMarker(c.Subject())
	return marker == "" && !k.planner.Noise.Match(message.Parse(c.Text()))
}

// isTaken reports whether a new branch would be mistaken for a trunk, or clash with a branch here or on a remote.
func (k *restacker) isTaken(name string) bool {
	for ref := range k.refs {
		have := strings.TrimPrefix(shortName(ref), git.RemotePrefix+k.repo.Config.RemoteOf(ref)+"/")
		if strings.HasPrefix(have+"/", name+"/") {
			return true
		}
	}
	return stack.IsLongLived(k.repo.Config, name) && !strings.Contains(name, "-") ||
		slices.ContainsFunc(k.reports, func(b BranchResult) bool { return b.Name == name })
}
