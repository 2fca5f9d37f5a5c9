package stack

import (
	"context"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// moveOnto gives a stack the base that the user has named. Its branches keep the commits that
// they had, so a change of base leaves the old base's behind:
//
//	release ── R               release ── R ── F
//	main ── M ── F    becomes  main ── M
func (s *Snapshot) moveOnto() error {
	onto := s.facts.Onto
	if len(onto.Tips) == 0 {
		return nil
	}
	parent, trunk := s.Branch(onto.Branch), trunkOf(s.facts.Config, s.facts.Refs, onto)
	var staying []*Branch
	if parent != nil {
		trunk, staying = parent.Trunk, append(parent.Lower(), parent)
	} else {
		s.Trunks[trunk.Name] = trunk
	}
	if b := s.Subject; b != nil && b != parent && slices.Contains(staying, b) {
		return failure.Usage.Errorf("%s stands on %s, so it cannot be its base; %w",
			onto.Name, b.Name, failure.ErrUnchanged).
			Next("to see the stack", advice.Zerg("stack"))
	}
	for _, b := range s.bottomsToMove(staying) {
		s.rebase(b, parent, trunk)
	}
	all := s.Branches
	s.Branches = nil
	for _, b := range all {
		if b.Parent == nil {
			s.Branches = append(s.Branches, b.AndAbove()...)
		}
	}
	return nil
}

func (s *Snapshot) bottomsToMove(staying []*Branch) (bottoms []*Branch) {
	if b := s.Subject; b != nil && b.Movable() && !slices.Contains(staying, b) {
		for !s.facts.Query.Alone && b.Parent != nil && b.Parent.Movable() && !slices.Contains(staying, b.Parent) {
			b = b.Parent
		}
		bottoms = append(bottoms, b)
	}
	for _, b := range s.Branches {
		every := s.facts.Query.All || s.Subject == nil || s.Subject.Owner == OwnerTrunk
		if every && b.Parent == nil && b.Trunk == s.Trunk && b.Movable() &&
			!slices.Contains(staying, b) && !slices.Contains(bottoms, b) {
			bottoms = append(bottoms, b)
		}
	}
	return bottoms
}

// rebase puts a branch on a parent or, if that is nil, on a trunk.
func (s *Snapshot) rebase(b, parent *Branch, trunk Trunk) {
	isOff := s.facts.offOnto && s.Subject != nil && slices.Contains(b.AndAbove(), s.Subject)
	if b.Parent == parent && b.Trunk == trunk && !isOff {
		return
	}
	keep := b.below
	canDescend := func(from *Branch) bool {
		return from.Parent != nil && from.Parent != parent && takesOver(b, from)
	}
	for from := b; !s.facts.Query.Alone && canDescend(from); from = from.Parent {
		keep = from.Parent.below
	}
	if old := b.Parent; old != nil {
		old.Children = slices.DeleteFunc(old.Children, func(child *Branch) bool { return child == b })
	}
	b.Parent, b.Fork, b.NewBase, b.doubtful = parent, "", true, false
	if b.Trunk != trunk {
		b.leftTrunk = b.Trunk.Tip
	}
	added := []object.ID{trunk.Tip}
	if parent != nil {
		parent.Children = append(parent.Children, b)
		added = slices.Concat([]object.ID{parent.Tip, parent.Head()}, parent.below)
		has := s.Graph.Reach(b.Tip)
		for id := range s.Graph.Reach(parent.Tip, parent.Head()) {
			if has[id] && s.Graph.Compare(id, b.Fork) > 0 {
				b.Fork = id
			}
		}
	}
	b.below = keep
	for _, above := range b.AndAbove() {
		above.Trunk, above.trunkTips = trunk, slices.Concat([]object.ID{trunk.Tip}, above.trunkTips)
		above.below = slices.Concat(added, above.below)
		above.Commits = s.Graph.Between(above.Tip, above.below...)
	}
}

// takesOver reports whether the commits of child's parent, which only a remote has, become b's own when
// b is given a base. They do if they are the user's, if b has nothing else, or if that parent was a mere guess.
func takesOver(b, child *Branch) bool {
	p := child.Parent
	return p.RemoteOnly && (p.Owner == OwnerYou || len(b.Commits) == 0 || child.Record.Base() != p.Name)
}

// relateToOnto is for a subject with commits of the usual trunk, when the user names another trunk. If it stands on
// that one and has merged them, they become its own, so the graph has to hold them. If it stands on them, it
// leaves them behind, even where the named trunk is on record already, as after a change of base on the server.
func (f *Facts) relateToOnto(ctx context.Context, repo *git.Repo) error {
	tip := f.Refs[git.BranchPrefix+f.Query.Branch].ID
	f.offOnto = false
	if f.Onto.Branch == "" || f.Onto.Branch == f.Usual.Branch || !f.isTrunk(f.Onto.Branch) || tip == "" {
		return nil
	}
	onto := trunkOf(f.Config, f.Refs, f.Onto).Tip
	ofOnto, line := f.Graph.Reach(onto), f.Graph.FirstParents(tip)
	ofUsual := slices.DeleteFunc(f.Graph.Below(f.Graph.Between(tip, onto)), f.Graph.Has)
	merged := len(ofUsual) > 0
	if !slices.ContainsFunc(line, func(id object.ID) bool { return ofOnto[id] }) {
		foot := line[len(line)-1]
		has, err := repo.Contains(ctx, []object.ID{onto}, foot)
		if f.offOnto = !has; err != nil {
			return err
		}
		merged = has && len(ofUsual) > 1 && f.record(f.Query.Branch).Base() == f.Onto.Branch
	}
	if merged {
		f.Usual = f.Onto
	}
	return nil
}
