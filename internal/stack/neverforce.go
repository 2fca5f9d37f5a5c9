package stack

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
)

// This file answers for a team that never forces a push, and so catches up by merging.

// SyncsByMerge reads zerg.sync.
func SyncsByMerge(config git.Config) (bool, error) {
	switch value := config.Setting("sync"); strings.ToLower(value) {
	case "", "rebase":
		return false, nil
	case "merge":
		return true, nil
	default:
		return false, failure.Usage.Errorf("zerg.sync is %q, which is neither merge nor rebase", value).
			Next("to never rewrite what is published", advice.Git("config", "zerg.sync", "merge")).
			Next("to keep branches as straight lines", advice.Git("config", "zerg.sync", "rebase"))
	}
}

// Merges reports whether zerg.sync is merge. A bad value is for the commands that write to report.
func (s *Snapshot) Merges() bool {
	merges, _ := SyncsByMerge(s.facts.Config)
	return merges
}

// needsMerge is [Snapshot.NeedsSync] where merges are welcome.
func (s *Snapshot) needsMerge(b *Branch) bool {
	if !b.Movable() {
		return false
	}
	parent := b.Parent
	for parent != nil && parent.Landed.Whole {
		parent = parent.Parent
	}
	if parent == nil {
		return s.LacksRemote(b) || !s.Has(b.Tip, b.Trunk.Tip)
	}
	return s.LacksRemote(b) || !s.Has(b.Tip, parent.Head()) || s.needsMerge(parent)
}

// Has reports whether a commit is in a tip's history. Of the usual trunk's commits, it knows only
// those that the tip stands on or has merged.
func (s *Snapshot) Has(tip, commit object.ID) bool { return hasCommit(s.Graph, tip, commit) }

func hasCommit(graph *git.Graph, tip, commit object.ID) bool {
	if graph.Has(commit) {
		return graph.Reach(tip)[commit]
	}
	return tip == commit || slices.Contains(graph.Below(graph.Between(tip)), commit)
}

// LacksRemote reports whether a push of the branch would have to be forced. A remote
// branch that only has its name does not count.
func (s *Snapshot) LacksRemote(b *Branch) bool { return b.lacksRemote(s.Graph) }

func (b *Branch) lacksRemote(graph *git.Graph) bool {
	isOtherWork := b.Theirs.Any() && !b.Theirs.ToTake
	return graph.Has(b.Remote.Tip) && !hasCommit(graph, b.Tip, b.Remote.Tip) && !isOtherWork && !b.Remote.Deleted
}

// MergeKeepsDropped reports whether the user has dropped something of the old commits that a merge
// into a branch keeps: its remote copy's, and its parent's.
func (s *Snapshot) MergeKeepsDropped(store *odb.Store, b *Branch) (bool, error) {
	var ids []object.ID
	if s.LacksRemote(b) {
		ids = s.Graph.Between(b.Remote.Tip, b.Tip, b.ParentHead())
	}
	ids = append(ids, s.Graph.Between(b.Fork, b.ParentHead())...)
	old, err := store.Commits(ids)
	if err != nil || len(old) == 0 {
		return false, err
	}
	changes, err := store.Changes(old)
	for _, c := range slices.Concat(changes...) {
		ids = append(ids, c.New.ID)
	}
	ids = slices.DeleteFunc(ids, b.Theirs.Answered.Keeps)
	return slices.ContainsFunc(append(b.Lower(), b), func(from *Branch) bool {
		return slices.ContainsFunc(ids, s.Past(from).Verdicts().Drops)
	}), err
}

// PushedTips lists the commits whose history can be changed only by a forced push: of the
// branch itself, or of one that stands on it.
func (s *Snapshot) PushedTips(b *Branch) (tips []object.ID) {
	for _, other := range slices.Concat(b.Lower(), b.AndAbove()) {
		tips = addNew(tips, []object.ID{other.Remote.Tip})
		if other != b && other.Remote.Tip != "" && slices.Contains(other.Lower(), b) {
			tips = addNew(tips, []object.ID{other.Tip}) // it could not let go of what it has merged
		}
	}
	return tips
}

// IsPushed reports whether any of the branch's own commits is in [Snapshot.PushedTips].
func (s *Snapshot) IsPushed(b *Branch) bool {
	pushed := s.Graph.Reach(s.PushedTips(b)...)
	return b.Remote.Tip != "" || slices.ContainsFunc(b.Commits, func(id object.ID) bool { return pushed[id] })
}

// Unpushed keeps the subject's range to what is not pushed, if zerg.sync is merge. It is for
// the commands that choose by themselves which commits to change.
func (s *Snapshot) Unpushed(base git.Base) git.Base {
	if s.Merges() {
		base.Tips = addNew(base.Tips, s.PushedTips(s.Subject))
	}
	return base
}
