package stack

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// A branch may outlive its parent. If one of our commands deleted that, the record names the next branch
// down, with the old fork. If plain git did, this file finds its name, the old fork, and where it stood last.
// gonecommits.go then says which of the commits up to that fork are the branch's own.

// goneParent is a parent whose local branch exists no more, and the newest of its commits that the branch has.
type goneParent struct {
	name string
	fork object.ID
	// hasCopy is set if its remote copy has taken its place, and tells what was pushed.
	hasCopy bool
	// guessed is set if only the reflogs tell of it.
	guessed bool
	// takenOut are those of its commits that the user has dropped or amended, and that the branch leaves behind.
	takenOut []*object.Commit
	question goneQuestion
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
			if f.isByUser(id) {
				break
			}
			fork = id
		}
	}
	n.gone = goneParent{name: name, fork: fork}
}

// keepUnpushed moves the fork on a parent that only a remote has down to what that remote has had. The commits
// between are those of a gone parent. [Snapshot.FindForks] moves the fork past the mere copies, such as A'.
//
//	main ── M ── N
//	        │    └─ A' ── B ── C    topic: B and C are its own
//	        └─ A                    origin/lower; lower was synced, gained B, and was deleted
func (f *Facts) keepUnpushed(n *node) {
	fork, tip := n.Fork, n.Parent.Tip
	published := f.Graph.Reach(slices.Concat(n.Parent.FormerTips, []object.ID{tip, n.Record.startedAt})...)
	if !f.Graph.Has(fork) || published[fork] {
		return
	}
	gone := goneParent{name: n.Parent.Name, fork: fork, hasCopy: true}
	if f.Graph.Reach(fork)[tip] {
		n.gone, n.Fork = gone, tip
		return
	}
	line := f.Graph.FirstParents(fork)
	shared := slices.IndexFunc(line, func(id object.ID) bool { return published[id] })
	unpushed := line
	if shared >= 0 {
		unpushed = line[:shared]
	}
	// Without a reflog, or a commit of yours, it is rather an old state that someone has forced off the remote.
	if len(n.parent.log) == 0 || !slices.ContainsFunc(unpushed, f.isByUser) {
		return
	}
	if n.gone, n.DeletedParent, n.Fork = gone, fork, ""; shared >= 0 {
		n.Fork = line[shared]
	}
}

// goneParentSearch reads what HEAD's reflog and the records tell of a gone parent. It changes only Branch.gone.
type goneParentSearch struct {
	repo     *git.Repo
	store    *odb.Store
	facts    *Facts
	branches []*Branch
	visits   *[]reflog.Visit // kept by the snapshot, so that the reflog is read once
}

// guess looks in HEAD's reflog for the parent of a branch that was stacked with plain git.
func (s goneParentSearch) guess(ctx context.Context, b *Branch) error {
	if b.gone.name != "" || b.Stored.Fork != "" || !b.Movable() || len(b.Commits) < 2 {
		return nil
	}
	fork := s.borrowedCommit(b)
	isHolder := func(other *Branch) bool { return other.Tip == fork || slices.Contains(other.FormerTips, fork) }
	if fork == "" || slices.ContainsFunc(s.branches, isHolder) {
		return nil
	}
	visits, err := s.readVisits(ctx)
	for _, visit := range visits {
		name := visit.Branch
		_, notDetached := object.ParseID(name)
		if notDetached != nil && !s.facts.isLocal(name) && !s.facts.isTrunk(name) && !slices.Contains(b.names, name) &&
			slices.ContainsFunc(visit.Moves, func(move git.ReflogEntry) bool { return move.ID == fork }) {
			hasCopy := b.Parent != nil && b.Parent.RemoteOnly && b.Parent.Name == name
			b.gone = goneParent{name: name, fork: fork, hasCopy: hasCopy, guessed: true}
			break
		}
	}
	return err
}

// borrowedCommit returns the commit, among a branch's, at which git has made it or onto which it has rebased it, or "".
func (s goneParentSearch) borrowedCommit(b *Branch) object.ID {
	log, below := s.facts.Reflogs[git.BranchPrefix+b.Name], b.Commits[:len(b.Commits)-1]
	for i, move := range log {
		_, onto, _ := strings.Cut(move.Message, "(finish): "+git.BranchPrefix+b.Name+" onto ")
		switch id := object.ID(onto); {
		case reflog.CameFromRemote(move, b.Name):
		case reflog.IsCreation(move) && slices.Contains(below, move.ID):
			return move.ID
		case slices.Contains(below, id) && i+1 < len(log) && !isJustBelow(s.store, id, log[i+1].ID):
			return id
		}
	}
	return ""
}

// isJustBelow recognises a rebase in place, such as `git rebase -i HEAD~3`.
func isJustBelow(store *odb.Store, commit, tip object.ID) bool {
	const farthest = 50
	for range farthest {
		c, err := store.Commit(tip)
		if err != nil || tip == commit || len(c.Parents) == 0 {
			break
		}
		tip = c.Parents[0]
	}
	return tip == commit
}

func (s goneParentSearch) readVisits(ctx context.Context) ([]reflog.Visit, error) {
	if *s.visits == nil && s.facts.Refs[git.BranchPrefix+s.repo.Branch].ID != "" { // or else HEAD may be unborn
		logs, err := s.repo.Reflogs(ctx, []string{"HEAD"})
		if err != nil {
			return nil, err
		}
		*s.visits = append([]reflog.Visit{}, reflog.Visits(logs["HEAD"])...)
	}
	return *s.visits, nil
}

// trail is where a gone parent has stood.
type trail struct {
	// last is its last tip, which is the fork if nothing tells of a later one. wasReset is set if it got there by a reset.
	last     object.ID
	wasReset bool
	// tips has the earlier ones too.
	tips git.CommitSet
	// rebuilds are the moves, from and to, that may have split it: rebases and our rewrites.
	rebuilds [][2]object.ID
}

// trailOf returns where a gone parent has stood. Its last tip is one that can still be read.
func (s goneParentSearch) trailOf(ctx context.Context, gone goneParent) (trail, error) {
	visits, err := s.readVisits(ctx)
	if err != nil {
		return trail{}, err
	}
	t := gone.follow(visits, past.Read(s.repo, gone.name))
	if _, err := s.store.Commit(t.last); err != nil { // `git gc` has removed it
		t.last = gone.fork
	}
	return t, nil
}

// follow traces a gone parent from the fork on, through HEAD's reflog and the records of its name. Each move has to
// start where the parent is known to have stood, so neither an older state nor a later namesake passes for the last.
func (g goneParent) follow(visits []reflog.Visit, steps past.Steps) trail {
	t := trail{last: g.fork, tips: git.CommitSet{}}
	since, logged := git.CommitSet{g.fork: true}, map[[2]object.ID]bool{}
	for _, visit := range visits {
		isLinked := false
		for i := 0; visit.Branch == g.name && i < len(visit.Moves); i++ {
			move := visit.Moves[i]
			t.tips[move.ID] = true
			if isLinked = isLinked || since[move.ID]; !isLinked || move.ID == t.last {
				continue
			}
			// With no record, that is how commits are handed to the branch above: see [gaveUp].
			if g.guessed && reflog.IsJump(move) && !reflog.CameFromRemote(move, g.name) {
				return trail{last: g.fork, tips: t.tips}
			}
			if !reflog.IsCommit(move) && !reflog.IsSync(move) && !reflog.IsPull(move) && !reflog.IsJump(move) {
				t.rebuilds = append(t.rebuilds, [2]object.ID{t.last, move.ID})
			}
			since[move.ID], logged[[2]object.ID{t.last, move.ID}] = true, true
			t.last, t.wasReset = move.ID, reflog.IsJump(move)
		}
	}
	for _, step := range slices.Backward(steps) {
		t.tips[step.From], t.tips[step.To] = true, true
		if step.From == t.last && step.To != "" && !logged[[2]object.ID{step.From, step.To}] {
			t.last, t.wasReset = step.To, false
		}
	}
	return t
}
