package remotecopy

import (
	"cmp"
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// This file finds the commits of which nothing tells whether they belong on a branch, and applies the user's answers.

// Questions are the commits that have two readings, and no answer yet.
type Questions struct {
	// ForcedOff are on the branch, and were pushed. Whoever then forced a push over them may have meant
	// to remove them, or may never have seen them.
	ForcedOff []*object.Commit
	// Unknown are on the remote copy. They may be old ones of yours, or work that the branch has yet to take in.
	Unknown []*object.Commit
	// Returning are other people's, and bring back a file as it was when you dropped it. They may want it, or
	// may have rewritten your old commits.
	Returning []*object.Commit
	// OtherParent has the commits on which someone has put the remote copy. The branch may follow, or stay.
	OtherParent OtherParent
}

// Ask fails if there are any. run returns the commands that sync the branch with some more flags.
func (q Questions) Ask(branch, remote string, run func(flags ...string) []advice.Command) error {
	if p := q.OtherParent; len(p.Commits) > 0 {
		var drops []string
		for _, c := range p.Commits {
			drops = append(drops, "--drop", c.ID.Short())
		}
		const problem = "%s stands on %s, and %s does not; %w"
		return failure.Unclear.Errorf(problem, remote, p.Name, branch, failure.ErrUnchanged).
			Next("to move "+branch+" there too", slices.Concat(p.Follow, run())...).
			Next("to stay, so that your next push moves it back", run(drops...)...)
	}
	commits := q.ForcedOff
	problem := "someone's forced push has taken %[1]s off %[2]s, and nothing tells whether that was meant; %[4]w"
	keep, drop := "if it was a mistake, and the work is to stay on "+branch, "if the work was meant to go"
	if len(commits) == 0 {
		commits = q.Unknown
		problem = "%[2]s has %[1]s, and no reflog or record tells whether %[3]s had that before; %[4]w"
		keep, drop = "if it is newer work, to take it in", "if you have rewritten or removed it, to leave it out"
	}
	if len(commits) == 0 {
		commits = q.Returning
		problem = "%[2]s has %[1]s, which would bring back what you dropped from %[3]s; %[4]w"
		keep, drop = "to take it in all the same", "to leave it out whole, so that your next push removes it"
	}
	if len(commits) == 0 {
		return nil
	}
	var labels, keeps, drops []string
	for _, c := range commits {
		labels = append(labels, c.Label())
		keeps, drops = append(keeps, "--keep", c.ID.Short()), append(drops, "--drop", c.ID.Short())
	}
	err := failure.Unclear.Errorf(problem, phrase.Some(labels), remote, branch, failure.ErrUnchanged).
		Next(keep, run(keeps...)...).Next(drop, run(drops...)...)
	if len(commits) > 1 {
		err = err.Hint("each commit may have an answer of its own")
	}
	return err
}

// sortOutForcedOff asks about the overwritten commits whose work the branch still has, or applies the answers.
// A commit is known by its id on the remote, and by each that the branch's version has had.
func (m *matcher) sortOutForcedOff(
	ctx context.Context, d Divergence, t Theirs, overwritten []*object.Commit,
) (Theirs, error) {
	overwritten, err := m.notLanded(ctx, d, overwritten)
	if err != nil || len(overwritten) == 0 {
		return t, err
	}
	current, err := m.store.Commits(m.graph.Between(d.Tips[0]))
	if err != nil {
		return t, err
	}
	for _, c := range overwritten {
		held, err := m.heldAs(c, current)
		if err != nil {
			return t, err
		}
		if held == nil {
			continue
		}
		ids := append(m.formerIDs(c, held, d.Answers), c.ID, held.ID)
		dropped, kept := slices.ContainsFunc(ids, d.Answers.Drops), slices.ContainsFunc(ids, d.Answers.Keeps)
		if dropped || kept {
			for _, id := range ids {
				t.Answered[id] = !dropped
			}
		}
		// One that was dropped, and is on the branch again, is asked about again.
		switch {
		case dropped:
			t.Unwanted = append(t.Unwanted, held)
		case !kept && !m.verdicts[c.ID] && !m.verdicts[held.ID]:
			t.Questions.ForcedOff = append(t.Questions.ForcedOff, held)
		}
	}
	return t, nil
}

// formerIDs returns those of the answered ids that a commit had between its push and the branch's version of it.
// Another commit that was folded into that version is not among them.
func (m *matcher) formerIDs(pushed, held *object.Commit, answers past.Verdicts) (ids []object.ID) {
	if len(answers) == 0 {
		return nil
	}
	now := m.steps.Replacements()
	for id := range answers {
		if now[id] == cmp.Or(now[held.ID], held.ID) {
			if old, err := m.store.Commit(id); err == nil && old.IsVersionOf(pushed) {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// heldAs returns the branch's version of a commit, or the commit itself if it was folded into another, or nil.
func (m *matcher) heldAs(c *object.Commit, current []*object.Commit) (*object.Commit, error) {
	if c.IsMerge() || len(current) == 0 {
		return nil, nil
	}
	if i := slices.IndexFunc(current, c.IsVersionOf); i >= 0 && !slices.Contains(current, c) {
		return current[i], nil
	}
	// Once it has been dropped, the commit into which it was folded is there without it.
	isFolded := slices.Contains(object.IDs(current), m.steps.Replacements()[c.ID]) && !m.verdicts.Drops(c.ID)
	if slices.Contains(current, c) || isFolded {
		return c, nil
	}
	before, err := m.store.ParentTree(c)
	if err != nil {
		return nil, err
	}
	tree := current[len(current)-1].Tree
	if rest, err := m.store.MergeTrees(c.Tree, tree, before); err != nil || !rest.Clean || rest.Tree == tree {
		return nil, err
	}
	return c, nil
}

// notLanded leaves out the commits that the trunk has, of which there is nothing to ask.
func (m *matcher) notLanded(ctx context.Context, d Divergence, commits []*object.Commit) ([]*object.Commit, error) {
	if len(commits) == 0 || d.Trunk == "" {
		return commits, nil
	}
	last := slices.MaxFunc(object.IDs(commits), m.graph.Compare)
	found, err := m.finder.Find(ctx, m.graph.Between(last), d.Trunk)
	whole := m.graph.Reach(found.Through)
	return slices.DeleteFunc(slices.Clone(commits), func(c *object.Commit) bool {
		return whole[c.ID] || found.By[c.ID] != ""
	}), err
}

// sortOutUnknown asks about the commits to be taken in that may be the user's own old ones, or applies the answers.
func (m *matcher) sortOutUnknown(ctx context.Context, d Divergence, t Theirs) (Theirs, error) {
	if t.Since == "" && !d.Tracked {
		return t, nil
	}
	returning, err := m.returning(t)
	if err != nil {
		return t, err
	}
	parent, err := m.otherParent(ctx, d, t)
	if err != nil {
		return t, err
	}
	t.Questions.OtherParent = OtherParent{Name: parent.Name, Follow: parent.Follow}
	unknown := slices.DeleteFunc(slices.Clone(t.Commits), func(c *object.Commit) bool {
		return !m.verdicts.Drops(c.ID) && returning[c.ID] == nil && !m.mayBeMine(c, t.Since != "") &&
			!slices.Contains(parent.Commits, c)
	})
	// Of one that has landed there is nothing to ask, unless to take it in would undo an amend here.
	open, err := m.notLanded(ctx, d, unknown)
	unknown = slices.DeleteFunc(slices.Clone(unknown), func(c *object.Commit) bool {
		return !slices.Contains(open, c) && !t.Amended[c.ID]
	})
	for _, c := range unknown {
		wanted, answered := d.Answers[c.ID]
		if answered {
			t.Answered[c.ID] = wanted
		} else {
			wanted, answered = m.verdicts[c.ID]
		}
		switch {
		case !answered && slices.Contains(parent.Commits, c):
			t.Questions.OtherParent.Commits = append(t.Questions.OtherParent.Commits, c)
		case !answered && returning[c.ID] != nil:
			t.Questions.Returning = append(t.Questions.Returning, c)
		case !answered:
			t.Questions.Unknown = append(t.Questions.Unknown, c)
		case !wanted:
			t.Refused = append(t.Refused, c)
		default:
			for _, blob := range returning[c.ID] {
				t.Answered[blob] = true
			}
		}
	}
	if len(t.Refused) > 0 { // then the remote's history is no rewrite of the branch's, and its merges join nothing
		t.Commits = slices.DeleteFunc(object.Without(t.Commits, t.Refused), (*object.Commit).IsMerge)
		t.Rewritten, t.Replaced, t.Stale = false, nil, nil
	}
	return t, err
}

// returning gives, for each commit to be taken in, the dropped contents that it would put back on the branch.
func (m *matcher) returning(t Theirs) (map[object.ID][]object.ID, error) {
	if len(m.verdicts) == 0 || len(t.Commits) == 0 {
		return nil, nil
	}
	changes, err := m.store.Changes(t.Commits)
	if err != nil {
		return nil, err
	}
	// What Since has already is not their change, and so stays out.
	known := &object.Commit{Tree: m.repo.Format.EmptyTree()}
	if t.Since != "" {
		if known, err = m.store.Commit(t.Since); err != nil {
			return nil, err
		}
	}
	blobs := map[object.ID][]object.ID{}
	for i, c := range t.Commits {
		for _, change := range changes[i] {
			if c.IsMerge() || !m.verdicts.Drops(change.New.ID) {
				continue
			}
			before, err := m.store.Find(known.Tree, change.Path)
			if err != nil {
				return nil, err
			}
			if before.ID != change.New.ID {
				blobs[c.ID] = append(blobs[c.ID], change.New.ID)
			}
		}
	}
	return blobs, nil
}

// mayBeMine reports whether a commit of the remote may be one that the branch had before its reflog was cut.
// related is set if the two share some other work.
func (m *matcher) mayBeMine(c *object.Commit, related bool) bool {
	if c.IsMerge() {
		return false
	}
	versions, forgot := m.versions[c.Identity()], !reflog.HasStart(m.log)
	byUser := m.repo.Config.IsUser(m.graph.AuthorEmail(c.ID))
	// Nobody saw it arrive, or this clone pushed it itself.
	if m.unexplained[c.ID] && (byUser && (forgot || related) || len(versions) > 0 && forgot) {
		return true
	}
	// Others can only have amended a version that they could fetch, and only after it was made.
	sameCommitter := func(v *object.Commit) bool { return v.Committer.Person() == c.Committer.Person() }
	return len(versions) > 0 && !slices.ContainsFunc(versions, func(v *object.Commit) bool {
		isLater := forgot && sameCommitter(v) && v.Committer.Time().After(c.Committer.Time())
		return m.wasPublished[v.ID] && !isLater || !forgot && !sameCommitter(v)
	})
}
