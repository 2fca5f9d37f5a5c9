package arrange

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/lookup"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Split cuts the current branch into a stack, and changes no commit. The top keeps its name.
func Split(ctx context.Context, t *txn.Txn, req request.SplitStack) (txn.Plan, error) {
	t.Options = t.Options.WithoutPlanOptions()
	snapshot, err := readStack(ctx, t)
	if err != nil {
		return txn.Plan{}, err
	}
	b := snapshot.Subject
	if err := snapshot.FindLanded(ctx, t.Store, []*stack.Branch{b}); err != nil {
		return txn.Plan{}, err
	}
	commits, err := t.Store.Commits(b.Own())
	if err != nil {
		return txn.Plan{}, err
	}
	cuts, err := findCuts(ctx, t, snapshot, commits, req.After)
	if err != nil || len(cuts) == 0 {
		return txn.Plan{Account: report.Account{Base: b.ParentName()}}, err
	}
	maker, err := ranges.NewMaker(t)
	if err != nil {
		return txn.Plan{}, err
	}
	parts := cutAfter(commits, cuts)
	p, parent, fork := restack.Plan{Snapshot: snapshot}, b.ParentName(), b.Fork
	for _, part := range parts {
		name, tip := b.Name, part[len(part)-1].ID
		if tip != b.Tip {
			name = stack.NameFor(bestSubject(part, maker.Noise), b.Name, func(name string) bool {
				return stack.IsTaken(t.Repo.Config, t.Refs, name) ||
					slices.ContainsFunc(p.Entries, func(e restack.Entry) bool { return e.Name == name })
			})
		}
		p.Entries = append(p.Entries, restack.Entry{
			Name: name, Parent: parent, End: restack.At{Commit: tip, Fork: fork},
		})
		parent, fork = name, tip
	}
	out, err := restack.Execute(ctx, t, p)
	for i := range out.Branches {
		out.Branches[i].After = report.Commits(parts[i])
	}
	out.Change.Summary = "into " + phrase.Count(len(parts), "branch")
	return txn.Plan{Change: out.Change, Account: restack.Account(b.Name, out.Branches)}, err
}

// findCuts returns the commits after which to cut: those named or, with none, the fewest that keep each part small.
func findCuts(
	ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, commits []*object.Commit, named []string,
) (cuts []object.ID, err error) {
	b := snapshot.Subject
	if slices.ContainsFunc(commits, func(c *object.Commit) bool { return len(c.Parents) != 1 }) {
		return nil, failure.Failed.Errorf("%s has merges, and only a straight line can be cut", b.Name).
			Next("first run", advice.Zerg("rewrite", "--linear"))
	}
	if len(named) == 0 {
		limit, err := stack.SizeLimit(t.Repo.Config)
		if err != nil || limit == 0 {
			return nil, err
		}
		return cutsWithin(ctx, t.Repo, commits, limit)
	}
	below := b.Tip
	if len(commits) > 0 {
		below = commits[0].Parents[0]
	}
	list := lookup.ListHint(string(below)[:12])
	for _, rev := range named {
		c, err := lookup.Commit(ctx, t, lookup.Current(snapshot, []*stack.Branch{b}, rev, nil), list)
		switch {
		case err != nil:
			return nil, err
		case c.ID == b.Tip:
			const problem = "%s is the tip, so a cut after it would leave nothing on %s"
			return nil, failure.Usage.Errorf(problem, c.Label(), b.Name).With(list)
		case !slices.Contains(b.Own(), c.ID):
			return nil, lookup.NotAmong(c, b.Name, b.ParentName()).With(list)
		}
		cuts = append(cuts, c.ID)
	}
	return cuts, nil
}

// cutAfter divides a straight line after each of the cuts.
func cutAfter(commits []*object.Commit, cuts []object.ID) (parts [][]*object.Commit) {
	start := 0
	for i, c := range commits {
		if slices.Contains(cuts, c.ID) || i == len(commits)-1 {
			parts, start = append(parts, commits[start:i+1]), i+1
		}
	}
	return parts
}

// bestSubject returns the first subject that says something, or else the first.
func bestSubject(commits []*object.Commit, noise message.Noise) string {
	for _, c := range commits {
		if marker, _ := message.CutMarker(c.Subject()); marker == "" && !noise.Match(message.Parse(c.Text())) {
			return c.Subject()
		}
	}
	return commits[0].Subject()
}
