package stack

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// A branch may outlive its parent. If one of our commands deleted that, the record names the
// next branch down, with the old fork. If plain git did, there are two readings:
//
//	main ── M ── S              S has A, and not B
//	        └─ A ── B ── C      topic; lower was at B
//
// Either lower was deleted in order to fold it into topic, or it has landed, and B was taken out
// in review. So its commits are the branch's own, unless some of them have landed. Then the user is asked.

// goneParent is a recorded parent that exists no more, and the newest of its commits that the branch has.
type goneParent struct {
	name string
	fork object.ID
	// unanswered are those of its commits that may or may not belong on the branch.
	unanswered []*object.Commit
	// buried are those that are to go, but stand on one that stays, so that it takes a rewrite.
	// rewrite has the commands for that.
	buried  []*object.Commit
	rewrite []advice.Command
}

// forkOnTrunk returns the commit up to which one of our commands has left a branch a former parent's, or "".
func (f *Facts) forkOnTrunk(n *node) object.ID {
	if n.has[n.Stored.Fork] && n.Record.Fork == n.Stored.Fork && f.isTrunk(n.Stored.Parent) {
		return n.Stored.Fork
	}
	return ""
}

// namesakeTips lists where a branch's recorded parent has stood, if that may be
// a later branch of the same name: it was started here, and has never stood at the fork.
func (f *Facts) namesakeTips(branch string) (tips []object.ID) {
	record := Recorded(f.Config, branch)
	log := f.Reflogs[git.BranchPrefix+record.Parent]
	if record.Fork == "" || !reflog.HasStart(log) || f.isTrunk(record.Parent) {
		return nil
	}
	for _, move := range log {
		from, _ := move.CreatedFrom()
		if move.ID == record.Fork || from == "FETCH_HEAD" || reflog.CameFromRemote(move, record.Parent) {
			return nil
		}
		tips = append(tips, move.ID)
	}
	return tips
}

// findGoneParent notes a recorded parent that is gone. If other work has taken its name, the record no longer counts.
func (f *Facts) findGoneParent(n *node) {
	name, fork := n.Record.Parent, n.Record.Fork
	if name == "" || name != n.Stored.Parent {
		return
	}
	if f.exists(name) {
		tips := f.namesakeTips(n.Name)
		if len(tips) == 0 || !n.has[fork] || f.Graph.Reach(tips...)[fork] {
			return
		}
		n.Record.Parent, n.Record.Fork = "", ""
	}
	if fork == "" { // as of a base that was named: what others wrote is that one's
		for _, id := range f.Graph.Between(n.Tip) {
			if strings.EqualFold(f.Graph.AuthorEmail(id), f.Config.AuthorEmail()) {
				break
			}
			fork = id
		}
	}
	n.gone = goneParent{name: name, fork: fork}
}

// sortOutGoneParent takes from a branch the commits of a gone parent that the user has
// dropped, here or there, and notes those that need an answer.
func (s *Snapshot) sortOutGoneParent(ctx context.Context, store *odb.Store, b *Branch) error {
	gone := &b.gone
	if !slices.Contains(b.Commits, gone.fork) {
		return nil
	}
	old, err := store.Commits(s.Graph.Between(gone.fork, b.below...))
	if err != nil {
		return err
	}
	found, err := s.Finder(store).Find(ctx, s.Graph.Between(gone.fork, b.trunkTips...), b.Trunk.Tip)
	if err != nil || found.Through == gone.fork {
		return err
	}
	hasLanded, err := s.trunkHasFileOf(ctx, store, b, old)
	if err != nil {
		return err
	}
	whole := s.Graph.Reach(found.Through)
	verdicts := past.Read(s.repo, append(slices.Clone(b.names), gone.name)...).Verdicts()
	hasLanded = hasLanded || slices.ContainsFunc(old, func(c *object.Commit) bool { return found.By[c.ID] != "" })
	var fork object.ID
	var dropped []string
	stays := false // whether a commit so far does
	gone.unanswered, gone.buried = nil, nil
	for _, c := range old {
		wanted, known := verdicts[c.ID]
		if answer, answered := b.answers[c.ID]; answered && (hasLanded || known) {
			wanted, known = answer, true
			b.noteAnswer(c.ID, answer)
		}
		switch {
		case whole[c.ID] || found.By[c.ID] != "" || c.IsMerge():
		case known && !wanted:
			if dropped = append(dropped, c.ID.Short()); stays {
				gone.buried = append(gone.buried, c)
			}
		case !known && hasLanded:
			gone.unanswered, stays = append(gone.unanswered, c), true
		default:
			stays = true
		}
		if !stays && len(dropped) > 0 {
			fork = c.ID
		}
	}
	if len(gone.buried) > 0 {
		where, err := s.repo.Whereabouts(ctx)
		gone.rewrite = where.On(b.Name, advice.Zerg("rewrite", "drop").With(dropped...), advice.Zerg("sync"))
		return err
	}
	if fork != "" {
		b.Fork = fork
		s.disown(b, fork)
	}
	return nil
}

// trunkHasFileOf reports whether a branch's trunk has since given a file the very contents that one of some
// commits gave it. That tells of a commit that was amended before it landed.
func (s *Snapshot) trunkHasFileOf(
	ctx context.Context, store *odb.Store, b *Branch, commits []*object.Commit,
) (bool, error) {
	incoming, err := s.Incoming(ctx, store, b)()
	if err != nil || len(incoming) == 0 {
		return false, err
	}
	changes, err := store.Changes(commits)
	written := map[object.Change]bool{}
	for _, c := range slices.Concat(changes...) {
		written[object.Change{Path: c.Path, New: c.New}] = c.New.Exists() && c.New.ID != store.EmptyBlob()
	}
	return slices.ContainsFunc(incoming, func(step git.Landing) bool {
		return slices.ContainsFunc(step.Changes, func(c object.Change) bool {
			return written[object.Change{Path: c.Path, New: c.New}]
		})
	}), err
}

// askOfGoneParent fails if it is unclear whether some commits of a gone parent belong on a branch.
// The server, or a pull request's head, may have shown by now that they have landed.
func askOfGoneParent(b *Branch, again func(flags ...string) []advice.Command) error {
	commits := b.gone.unanswered
	problem := "%s has %s of its deleted parent %s, which has landed only in part, or in another form; %w"
	if len(commits) == 0 {
		commits, problem = b.gone.buried, "%s has %s, which you have dropped, of its deleted parent %s; %w"
	}
	var labels, keep, drop []string
	for _, c := range commits {
		if !b.Landed.Whole && slices.Contains(b.Own(), c.ID) {
			labels = append(labels, c.Label())
			keep, drop = append(keep, "--keep", c.ID.Short()), append(drop, "--drop", c.ID.Short())
		}
	}
	if len(labels) == 0 {
		return nil
	}
	err := failure.Unclear.Errorf(problem, b.Name, phrase.Some(labels), b.gone.name, failure.ErrUnchanged)
	if !slices.ContainsFunc(object.IDs(commits), b.answers.Drops) { // which the user has just denied
		err = err.Next("if it belongs on "+b.Name, again(keep...)...)
	}
	if len(b.gone.unanswered) == 0 {
		return err.Next("if it is to go", b.gone.rewrite...)
	}
	return err.Next("if it is to go", again(drop...)...)
}
