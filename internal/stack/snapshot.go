package stack

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/past"
	"github.com/git-zerg/git-zerg/internal/stack/landed"
	"github.com/git-zerg/git-zerg/internal/stack/reflog"
)

// Snapshot is every stack of a repository.
type Snapshot struct {
	// Subject is the branch that the command is about. It may be a trunk, or only on a remote.
	// It is nil if there is no such branch, as on a detached HEAD.
	Subject *Branch
	// Trunk is the usual one: the base of a branch of which nothing else is known.
	Trunk Trunk
	// Trunks holds that one and the other long-lived branches, by name.
	Trunks map[string]Trunk
	// Branches come parents first. Trunks and backups are not among them.
	Branches []*Branch
	// Graph holds their commits and those of their remote copies, and none of Trunk's.
	Graph *git.Graph

	facts  Facts
	byName map[string]*Branch
	// The rest is for what takes reading: see compare.go and forks.go.
	repo   *git.Repo
	finder *landed.Finder
	landed landings
	visits []reflog.Visit // of HEAD, once a gone parent has needed them
}

// Branch returns a branch by name, or nil if it is a trunk or a backup.
func (s *Snapshot) Branch(name string) *Branch { return s.byName[name] }

// Below lists the commits, not its own, on which the branch stands or which it has merged.
func (s *Snapshot) Below(b *Branch) []object.ID {
	if len(b.Commits) == 0 {
		return []object.ID{b.Tip}
	}
	return s.Graph.Below(b.Commits)
}

// StandsOn reports whether the branch is a straight line on a commit.
func (s *Snapshot) StandsOn(b *Branch, commit object.ID) bool {
	return slices.Equal(s.Below(b), []object.ID{commit}) && !slices.ContainsFunc(b.Commits, s.Graph.IsMerge)
}

// NeedsSync reports whether the branch, or one below it, can move and is anything but a straight
// line on its parent's head. If zerg.sync is merge, it is enough to have merged that.
func (s *Snapshot) NeedsSync(b *Branch) bool {
	if s.Merges() {
		return s.needsMerge(b)
	}
	return b.Movable() && (!s.IsCaughtUp(b, b.ParentHead()) || b.Parent != nil && s.NeedsSync(b.Parent))
}

// NeedsRestack reports whether the branch lacks the tip of a parent of yours, or stands on one that does.
func (s *Snapshot) NeedsRestack(b *Branch) bool {
	return b.Movable() && b.Parent != nil && (s.IsOffParent(b) || s.NeedsRestack(b.Parent))
}

// IsOffParent reports whether the branch's parent is yours, and has moved since the branch was put on it.
func (s *Snapshot) IsOffParent(b *Branch) bool {
	return b.Parent != nil && b.Parent.Movable() && !slices.Contains(s.Below(b), b.Parent.Tip)
}

// ReachesTrunk reports whether the branch has any history in common with its trunk.
func (s *Snapshot) ReachesTrunk(b *Branch) bool {
	return !s.Graph.Has(b.Tip) || b.hadTrunk || len(s.Graph.Below(s.Graph.Between(b.Tip))) > 0
}

// RecordOn returns what is to be on record for a branch once it stands on a commit of a parent or a trunk.
func (s *Snapshot) RecordOn(b *Branch, parent string, fork object.ID) Record {
	below := s.Branch(parent)
	if below == nil && parent == b.Trunk.Name && b.Trunk.Ref == "" {
		return b.Record // any other revision is a base for this once
	}
	isOrphanAt := func(other *Branch) bool { return other.Parent == nil && other.Fork == fork }
	if below == nil && s.Graph.Has(fork) && slices.ContainsFunc(s.Branches, isOrphanAt) {
		return b.Record.On(parent, fork, "") // it stays on the commits of a parent that is gone
	}
	record := b.Record.On(parent, fork, s.facts.defaultName())
	// A named base stays pinned, unless it is in the middle of a stack.
	isBase := below == nil || below.Pinned && below.Parent == nil
	if isBase && record.Parent != "" && parent != s.facts.defaultName() {
		record.Fork, record.OnTrunk = "", true
	}
	return record
}

// Past reads what is on record of a branch, under its name and those that it has had.
func (s *Snapshot) Past(b *Branch) past.Steps {
	return past.Read(s.repo, b.names...)
}

// WasPushed reports whether this clone has pushed a tip of the branch to its remote copy.
func (s *Snapshot) WasPushed(b *Branch) bool { return s.facts.wasPushedTo(b.Name, b.Remote.Ref) }

// Reflog returns that of a branch or of its remote copy, by full name, newest first.
func (s *Snapshot) Reflog(ref string) []git.ReflogEntry { return s.facts.Reflogs[ref] }

// Names returns those of some branches.
func Names(branches []*Branch) (names []string) {
	for _, b := range branches {
		names = append(names, b.Name)
	}
	return names
}
