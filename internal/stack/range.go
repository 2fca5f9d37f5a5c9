package stack

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Range returns what the subject is compared with: its parent, or the base that the query names.
func (s *Snapshot) Range() git.Base {
	if len(s.facts.Base.Tips) == 0 {
		return s.Subject.Base()
	}
	return s.Above(s.Subject, s.facts.Base)
}

// Above returns a base, such that b's range is all that it has above that. If the base is a
// branch below b, the commits that this once had stay out too.
func (s *Snapshot) Above(b *Branch, base git.Base) git.Base {
	for child := b; child.Parent != nil; child = child.Parent {
		if child.Parent.Name == base.Branch {
			base.Tips = slices.Concat(base.Tips, child.below)
		}
	}
	return base
}

// Editable is [Snapshot.Range] for a rewrite, which leaves alone all that a copy of the trunk
// has. With wholeStack it takes in the lower branches that can move along.
func (s *Snapshot) Editable(wholeStack bool) git.Base {
	f, b := &s.facts, s.Subject
	base, named := s.Range(), len(f.Base.Tips) > 0
	if !named {
		if bottom := b.Bottom(); wholeStack && bottom != b {
			base = bottom.Base()
			base.Tips = slices.Clone(bottom.below)
			if bottom.Landed.Through != "" && !bottom.Landed.Whole {
				base.Tips = append(base.Tips, bottom.Landed.Through)
			}
		}
		base.Tips = addNew(base.Tips, f.Config.BranchBase(f.Refs, b.Trunk.Name).Tips)
		if base.Branch == f.Usual.Branch {
			base.Name, base.Remote = f.Usual.Name, f.Usual.Remote
		}
	}
	if b.Owner != OwnerTrunk {
		return base
	}
	if ref := f.preferredRef(b.Name); strings.HasPrefix(ref, git.RemotePrefix) {
		base.Tips = addNew(base.Tips, []object.ID{f.Refs[ref].ID, b.Remote.Tip})
		if !named && b.Name != f.Usual.Branch {
			base.Name = strings.TrimPrefix(ref, git.RemotePrefix)
			base.Branch, base.Remote = b.Name, f.Config.RemoteOf(ref)
		}
	}
	return base
}

func addNew(ids, more []object.ID) []object.ID {
	for _, id := range more {
		if id != "" && !slices.Contains(ids, id) {
			ids = append(slices.Clip(ids), id)
		}
	}
	return ids
}
