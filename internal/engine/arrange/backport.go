package arrange

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/lookup"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/message"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/catchup"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Backport plans a new branch on a base, with copies of the named commits or of the current branch's own.
func Backport(ctx context.Context, t *txn.Txn, req request.Backport) (txn.Plan, error) {
	if req.To == "" {
		return txn.Plan{}, failure.Usage.Errorf("a backport needs the branch that it is for").
			Next("name it", advice.Zerg("backport").With(req.Commits...).With("--to").Needing("BRANCH"))
	}
	t.Options = t.Options.WithoutPlanOptions()
	t.AskForCommitter(ctx)
	base, err := lookup.Branch(ctx, t, string(req.To))
	if err != nil {
		return txn.Plan{}, err
	}
	snapshot, err := stack.Read(ctx, t.Repo, t.Refs, stack.Query{Branch: t.Repo.Branch})
	if err != nil {
		return txn.Plan{}, err
	}
	parts, err := partsToCopy(ctx, t, snapshot, req)
	if err != nil {
		return txn.Plan{}, err
	}
	ref := t.Repo.Config.PreferredRef(t.Refs, base)
	on, name := t.Refs[ref].ID, backportName(t, base.Branch, parts[0].Commits[0], len(req.Commits) > 0)
	again := request.Backport{To: git.Name(base.Name)}
	for i, part := range parts {
		if parts[i] = copyOf(t, part); len(req.Commits) > 0 {
			again.Commits = append(again.Commits, string(part.Commits[0].ID))
		}
	}
	t.Checkpoint.Request, t.Checkpoint.Base = again, base.Branch
	isPublished := strings.HasPrefix(ref, git.RemotePrefix)
	if isPublished {
		t.Checkpoint.Seen = map[git.Name]object.ID{git.Name(ref): on}
	}
	entry := restack.Entry{Name: name, Parent: base.Branch, End: restack.Assemble{Parts: parts, On: on}}
	out, err := restack.Execute(ctx, t, restack.Plan{
		Snapshot: snapshot, Entries: []restack.Entry{entry}, SwitchTo: name,
	})
	if err != nil {
		return txn.Plan{}, err
	}
	copies := len(out.Branches[0].After)
	if copies == 0 {
		return txn.Plan{Account: report.Account{Base: base.Branch}}, nil
	}
	account := restack.Account(name, out.Branches)
	account.Base, account.Created = base.Branch, name
	out.Change.Summary = phrase.Count(copies, "commit") + " to " + base.Branch
	out.Change.Reason = reflog.Reason("backport")
	if isPublished {
		records, err := recordAsTrunk(ctx, t, base.Branch)
		if err != nil {
			return txn.Plan{}, err
		}
		out.Change.Config = append(out.Change.Config, records...)
	}
	if !t.DryRun {
		account.Next = []advice.Hint{advice.Next("to open its pull request, into "+base.Branch, advice.Zerg("pr"))}
	}
	return txn.Plan{Change: out.Change, Account: account}, nil
}

const codeBaseIsYours advice.Code = "baseIsYours"

// recordAsTrunk returns what makes a trunk of a backport's published base, if that is shared or holds no work
// that the usual trunk lacks. A feature branch of yours stays one, and so does any that is in a stack.
func recordAsTrunk(ctx context.Context, t *txn.Txn, name string) ([]git.ConfigChange, error) {
	record := stack.Recorded(t.Repo.Config, name)
	if stack.IsTrunk(t.Repo.Config, t.Refs, name) || record.Parent != "" || record.PullRequest > 0 {
		return nil, nil
	}
	snapshot, err := stack.Read(ctx, t.Repo, t.Refs, stack.Query{Branch: name})
	if err != nil {
		return nil, err
	}
	if b := snapshot.Branch(name); b != nil && b.Owner == stack.OwnerYou && len(b.Commits) > 0 {
		if err := snapshot.FindLanded(ctx, t.Store, []*stack.Branch{b}); err != nil {
			return nil, err
		}
		if !b.Landed.Whole {
			t.User.Notify(codeBaseIsYours.Noticef("%s is a branch of yours, so it does not count as a trunk", name).
				Next("if it is a long-lived one", advice.Git("config", "--add", "zerg.trunks", name)))
			return nil, nil
		}
	}
	return stack.LongLivedChanges(t.Repo.Config, name), nil
}

// partsToCopy returns a part for each named commit, or else one for the branch's own.
func partsToCopy(
	ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, req request.Backport,
) (parts []restack.Part, err error) {
	if len(req.Commits) == 0 {
		part, err := ownPart(ctx, t, snapshot, req)
		return []restack.Part{part}, err
	}
	seen := git.CommitSet{}
	for i := range req.Commits {
		c, err := commitToCopy(ctx, t, snapshot, req, i)
		if err != nil {
			return nil, err
		}
		part, err := restack.PartOf(t, c.Label(), []*object.Commit{c})
		if err != nil {
			return nil, err
		}
		if !seen[c.ID] {
			parts, seen[c.ID] = append(parts, part), true
		}
	}
	return parts, nil
}

// ownPart returns the branch's whole change. That has what was resolved or edited in its
// merges, and nothing of the base's work that they brought.
func ownPart(ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, req request.Backport) (restack.Part, error) {
	commits, err := ownCommits(ctx, t, snapshot, req)
	if err != nil {
		return restack.Part{}, err
	}
	part, err := restack.PartOf(t, t.Repo.Branch, commits)
	if err != nil || !slices.ContainsFunc(commits, (*object.Commit).IsMerge) {
		return part, err
	}
	maker, err := ranges.NewMaker(t)
	if err == nil {
		part.Before, err = catchup.Planner{Maker: maker, Snapshot: snapshot}.BaseTree(ctx, object.IDs(commits))
	}
	return part, err
}

// commitToCopy returns one of the named commits. An id from before a rewrite names the commit as it is
// now, unless the trunk has the old one.
func commitToCopy(
	ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, req request.Backport, i int,
) (*object.Commit, error) {
	revision, list := req.Commits[i], advice.Next("to list the commits", advice.Git("log", "--oneline"))
	named, namedErr := lookup.Commit(ctx, t, revision, list)
	current := lookup.Current(snapshot, snapshot.Branches, revision, nil)
	if current == revision {
		return named, namedErr
	}
	now, err := lookup.Commit(ctx, t, current, list)
	if err != nil {
		return nil, err
	}
	naming := func(revision string) advice.Command {
		revisions := slices.Replace(slices.Clone(req.Commits), i, i+1, revision)
		return advice.Zerg("backport").With(revisions...).With("--to", string(req.To))
	}
	whole := advice.Next("to copy all of that commit", naming(now.ID.Short()))
	if namedErr != nil { // git has pruned it, so nothing tells whether the new one holds more
		return nil, failure.Usage.Errorf("%s is gone, and its work is now in %s", revision, now.Label()).With(whole)
	}
	if strings.Contains(now.Text(), originLead+string(named.ID)) { // an earlier backport's copy replaces nothing
		return named, nil
	}
	if trunk := snapshot.Trunk.Tip; trunk != "" {
		newest, err := t.Repo.Newest(ctx, []object.ID{named.ID, trunk})
		if err != nil || slices.Equal(newest, []object.ID{trunk}) {
			return named, err
		}
	}
	holdsIt := func(b *stack.Branch) bool { return slices.Contains(b.Commits, now.ID) }
	holder := slices.IndexFunc(snapshot.Branches, holdsIt)
	if same, err := lookup.IsSameWork(t, snapshot.Past(snapshot.Branches[holder]), named, now); same || err != nil {
		return now, err
	}
	return nil, lookup.Regrouped(revision, now).With(whole).Next("to copy the old one as it was", naming(revision+"^0"))
}

func ownCommits(
	ctx context.Context, t *txn.Txn, snapshot *stack.Snapshot, req request.Backport,
) ([]*object.Commit, error) {
	b := snapshot.Subject
	isWork := func(id object.ID) bool { return !snapshot.Graph.IsMerge(id) }
	if b.Owner == stack.OwnerTrunk || !snapshot.ReachesTrunk(b) || !slices.ContainsFunc(b.Commits, isWork) {
		return nil, failure.Usage.Errorf("%s has no commits of its own to copy", b.Name).
			Next("name them", advice.Zerg("backport").Needing("COMMIT").With("--to", string(req.To)))
	}
	if err := snapshot.FindLanded(ctx, t.Store, []*stack.Branch{b}); err != nil {
		return nil, err
	}
	again := advice.NewCall("backport").Value("to", string(req.To)).AsTyped(ctx)
	if err := stack.Unclear([]*stack.Branch{b}, again.With()); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(b.Own(), isWork) {
		return t.Store.Commits(b.Commits)
	}
	return t.Store.Commits(b.Own())
}

// copyOf returns a part whose commits say where they came from. A merge that is a part
// by itself becomes what it brought to its first parent. Any other is left to be dissolved.
func copyOf(t *txn.Txn, part restack.Part) restack.Part {
	originals := part.Commits
	part.Commits, part.Reason = nil, "copied"
	for _, c := range originals {
		copied := *c
		if copied.Restates = c.ID; c.IsMerge() && len(originals) == 1 {
			copied.Parents = c.Parents[:1]
		}
		copied.SetText(withOrigin(c.Text(), c.ID))
		part.Commits = append(part.Commits, t.Store.PutCommit(copied))
	}
	return part
}

const originLead = "(cherry picked from commit "

// withOrigin adds the line of `git cherry-pick -x`, which joins the trailers if there are any.
func withOrigin(text string, id object.ID) string {
	text = strings.TrimRight(text, "\n \t")
	last := text[strings.LastIndexByte(text, '\n')+1:]
	if len(message.Parse(text).Trailers) == 0 && !strings.HasPrefix(last, originLead) {
		text += "\n"
	}
	return text + "\n" + originLead + string(id) + ")\n"
}

// backportName names the new branch for its base, and for the current branch or the first named commit.
func backportName(t *txn.Txn, base string, first *object.Commit, named bool) string {
	topic := t.Repo.Branch
	if named {
		topic = stack.NameFor(first.Subject(), "", func(string) bool { return false })
	}
	// With no slash, no branch can be in the way as a folder.
	plain := strings.ReplaceAll("backport-"+topic+"-to-"+base, "/", "-")
	return git.FirstFreeName(plain, func(name string) bool { return stack.IsTaken(t.Repo.Config, t.Refs, name) })
}
