package restack

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/rewrite/oplog"
)

// moves gathers the endings of a plan in one change: refs, records and files.
type moves struct {
	txn.Change
	config    git.Config
	current   string
	checkouts Checkouts
	files     Files
}

// addWritten notes which new commits stand for which old ones. w may be nil.
func (m *moves) addWritten(w *ranges.Written) {
	if w != nil {
		m.Rewritten = append(m.Rewritten, w.Pairs()...)
		m.Replace(w.Replaced())
	}
}

// add puts one branch's move in the change. Every branch of every plan passes through here.
func (m *moves) add(how End, e ending) {
	from, isCurrent := object.ID(e.OldTip), e.Name == m.current
	m.addWritten(e.written)
	if e.record != nil {
		m.Config = append(m.Config, e.record.Changes(m.config, e.Name)...)
	}
	if from == e.tip() {
		return
	}
	ref := git.BranchPrefix + e.Name
	m.Refs = append(m.Refs, git.RefUpdate{Name: ref, Old: from, New: e.tip()})
	if e.State == report.BranchDeleted {
		m.Config = append(m.Config, m.config.Removal(e.Name)...)
		return
	}
	_, at := how.(At)
	if !at || isCurrent && m.files != NothingFollows || m.checkouts.Elsewhere(e.Name) {
		move := oplog.FileMove{Branch: git.Name(e.Name), From: from, To: e.tip(), IndexOnly: m.files == IndexFollows}
		m.Files = append(m.Files, move)
	}
	if _, followed := how.(Follow); followed && !isCurrent {
		m.Trunks = append(m.Trunks, git.Name(ref))
	}
}

// takeBack forgets the move of a branch that is placed again, as one is that a resolution has left with no change.
func (m *moves) takeBack(name string) {
	m.Refs = slices.DeleteFunc(m.Refs, func(u git.RefUpdate) bool { return u.Name == git.BranchPrefix+name })
	m.Files = slices.DeleteFunc(m.Files, func(f oplog.FileMove) bool { return f.Branch == git.Name(name) })
}

// switchTo takes the work tree to a branch that ends at tip. Its files are at head, unless the plan has moved them.
func (m *moves) switchTo(name string, head, tip object.ID) {
	move := oplog.FileMove{Branch: git.Name(m.current), From: head, To: tip, SwitchTo: git.Name(name)}
	for _, earlier := range m.Files {
		if earlier.Branch == move.Branch && !earlier.IndexOnly {
			move.From = earlier.To
		}
	}
	m.Files = append(m.Files, move)
}
