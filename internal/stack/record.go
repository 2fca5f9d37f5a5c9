// Package stack answers, for every command, what a branch stands on: its base,
// its parent, the commit at which it forked, what of it has landed, and what its
// remote copy has that it lacks.
//
// A parent is a name and a fork point: the newest of its commits that the branch
// has. The name alone is not enough once the parent has been rewritten:
//
//	main ── A' ── B'      lower, amended
//	  └──── A ─── B       ← the fork point: A and B are lower's, though lower has them no more
//	              └── C   topic
//
// Commands on one branch go by what is recorded: see [BaseOf]. Commands on a
// stack also read the graph and the reflogs: see [Read].
package stack

import (
	"cmp"
	"os"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// The keys are in the branch's section of the config, which git renames and deletes with the branch.
const (
	parentKey     = "zerg-parent"    // "NAME FORK", "NAME trunk" or "NAME"
	pullBaseKey   = "zerg-last-base" // "NAME"
	pullNumberKey = "zerg-pr"
	ghBaseKey     = "gh-merge-base"
)

const trunkWord = "trunk"

// Record is what the config says of a branch.
type Record struct {
	// Parent and Fork are what a command on the stack found. Either may be empty.
	Parent string
	Fork   object.ID
	// OnTrunk is set if the user named Parent as a trunk, so that no sync is to move it.
	OnTrunk bool
	// PullBase is the base that the branch's pull request was last seen to have, unless that was the usual one.
	PullBase string
	// PullRequest is its number, or 0.
	PullRequest int

	ghBase string
	// startedOn is the remote branch that it was cut from and tracks. Only [Read] looks for that.
	startedOn string
}

// Recorded returns the record of a branch.
func Recorded(config git.Config, branch string) Record {
	get := func(name string) string { return config.Get(key(branch, name)) }
	parent, fork, _ := strings.Cut(get(parentKey), " ")
	r := Record{Parent: parent, OnTrunk: fork == trunkWord, PullBase: get(pullBaseKey), ghBase: get(ghBaseKey)}
	r.Fork, _ = object.ParseID(fork)                    // one that is damaged is not known
	r.PullRequest, _ = strconv.Atoi(get(pullNumberKey)) // likewise
	return r
}

// Base names the recorded parent, or is empty.
func (r Record) Base() string { return cmp.Or(r.Parent, r.PullBase, r.ghBase, r.startedOn) }

// Changes returns what must change in the config for r to be a branch's record.
func (r Record) Changes(config git.Config, branch string) (changes []git.ConfigChange) {
	parent, number := "", ""
	switch {
	case r.Parent != "" && r.OnTrunk && r.Fork == "":
		parent = r.Parent + " " + trunkWord
	case r.Parent != "":
		parent = strings.TrimSpace(r.Parent + " " + string(r.Fork))
	}
	if r.PullRequest > 0 {
		number = strconv.Itoa(r.PullRequest)
	}
	for _, pair := range [][2]string{{parentKey, parent}, {pullBaseKey, r.PullBase}, {pullNumberKey, number}} {
		name := key(branch, pair[0])
		if old := config.Get(name); old != pair[1] {
			changes = append(changes, git.ConfigChange{Key: name, Old: old, New: pair[1]})
		}
	}
	return changes
}

// On returns the record of a branch that stands on a parent's commit. For a
// branch on the usual base that is no record, unless another must be overruled.
func (r Record) On(parent string, fork object.ID, usual string) Record {
	r.Parent, r.Fork, r.OnTrunk = parent, fork, r.OnTrunk && r.Parent == parent
	if parent == usual {
		r.Fork = ""
		if cmp.Or(r.PullBase, r.ghBase, r.startedOn, usual) == usual {
			r.Parent = ""
		}
	}
	return r
}

// ConfiguredBase returns the base that the user's own settings give a branch, or "".
func ConfiguredBase(config git.Config, branch string) string {
	return cmp.Or(os.Getenv("ZERG_BASE"), config.Get(key(branch, ghBaseKey)), config.Setting("base"))
}

func key(branch, name string) string { return "branch." + branch + "." + name }
