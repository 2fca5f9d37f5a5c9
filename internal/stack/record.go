package stack

import (
	"cmp"
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// The keys are in the branch's section of the config, which git renames and deletes with the branch.
const (
	parentKey     = "zerg-parent"    // "NAME FORK", "NAME trunk" or "NAME"
	pullBaseKey   = "zerg-last-base" // "NAME"
	ownBaseKey    = "zerg-own-base"  // "NAME"
	pullNumberKey = "zerg-pr"
	ownerKey      = "zerg-owner" // "you" or "others"
	apartKey      = "zerg-apart" // "true"
	longLivedKey  = "zerg-trunk" // "true"
	issueKey      = "zerg-issue"
	checksKey     = "zerg-checks" // AwaitedChecks as JSON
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
	// OwnBase is PullBase if the branch stood on that trunk first. It then stays there once the pull request has ended.
	OwnBase string
	// PullRequest is its number, or 0.
	PullRequest int
	// Whose is what the user or the server has said of the branch, or empty.
	Whose Whose
	// Apart is set if the branch was cut from the middle of another, and is not to be its parent.
	Apart bool

	ghBase string
	// startedOn is the published branch that it was cut from, as its upstream or its reflog tells,
	// and startedAt the commit, if that is known.
	startedOn string
	startedAt object.ID
}

// Whose is a recorded statement about whom a branch belongs to.
type Whose string

// The statements.
const (
	// SaidYours is for a branch that the user has fetched in order to work on it.
	SaidYours Whose = "you"
	// SaidOthers is for one whose pull request is someone else's.
	SaidOthers Whose = "others"
)

// Recorded returns the record of a branch.
func Recorded(config git.Config, branch string) Record {
	get := func(name string) string { return config.Get(key(branch, name)) }
	parent, fork, _ := strings.Cut(get(parentKey), " ")
	r := Record{Parent: parent, OnTrunk: fork == trunkWord, PullBase: get(pullBaseKey), ghBase: get(ghBaseKey)}
	r.Whose, r.Apart, r.OwnBase = Whose(get(ownerKey)), get(apartKey) == "true", get(ownBaseKey)
	r.Fork, _ = object.ParseID(fork)                    // one that is damaged is not known
	r.PullRequest, _ = strconv.Atoi(get(pullNumberKey)) // likewise
	return r
}

// IsCheckedOut reports whether the branch was fetched as a pull request's. Its upstream is
// then that pull request's head, even if that is a fork's main.
func (r Record) IsCheckedOut() bool { return r.Whose == SaidYours && r.PullRequest > 0 }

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
	settings := [][2]string{
		{parentKey, parent},
		{pullBaseKey, r.PullBase},
		{ownBaseKey, r.OwnBase},
		{pullNumberKey, number},
		{ownerKey, string(r.Whose)},
	}
	for _, pair := range settings {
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
	record := Recorded(config, branch)
	if record.Parent != "" && record.Parent != record.ghBase {
		record.ghBase = "" // overruled, as in [Record.Base]
	}
	return cmp.Or(os.Getenv("ZERG_BASE"), record.ghBase, config.Setting("base"))
}

// IssueOf returns the number of the issue that a branch was made for, or 0.
func IssueOf(config git.Config, branch string) int {
	number, _ := strconv.Atoi(config.Get(key(branch, issueKey))) // one that is damaged is not known
	return max(number, 0)
}

// IssueChanges returns what puts on record the issue that a branch's pull request closes. 0 is none.
func IssueChanges(config git.Config, branch string, issue int) []git.ConfigChange {
	change := git.ConfigChange{Key: key(branch, issueKey)}
	if change.Old = config.Get(change.Key); issue > 0 {
		change.New = strconv.Itoa(issue)
	}
	if change.Old == change.New {
		return nil
	}
	return []git.ConfigChange{change}
}

// LongLivedChanges returns what puts on record that a branch is a trunk, whatever its name. Otherwise
// one that holds only copies of the usual trunk's commits would seem to have landed.
func LongLivedChanges(config git.Config, branch string) []git.ConfigChange {
	name := key(branch, longLivedKey)
	return []git.ConfigChange{{Key: name, Old: config.Get(name), New: "true"}}
}

// AwaitedChecks are those that a branch's pull request had before it was pushed again.
// The record holds until the branch is deleted.
type AwaitedChecks struct {
	// Before is the head on which the checks ran.
	Before object.ID `json:"before"`
	Names  []string  `json:"names"`
	// Until, if set, is when the wait ends for those that have not started or, with no Names, for the first.
	Until time.Time `json:"until,omitzero"`
	// Moved is the head with which it has got another base, without a push.
	Moved object.ID `json:"moved,omitempty"`
}

// IsOver reports whether they are no longer awaited.
func (a AwaitedChecks) IsOver(now time.Time) bool { return !a.Until.IsZero() && now.After(a.Until) }

// AwaitedChecksOf reads them from the config.
func AwaitedChecksOf(config git.Config, branch string) (a AwaitedChecks) {
	_ = json.Unmarshal([]byte(config.Get(key(branch, checksKey))), &a) // one that is damaged awaits nothing
	return a
}

// Change returns what puts them on record.
func (a AwaitedChecks) Change(branch string) git.ConfigChange {
	value, _ := json.Marshal(a) // strings always encode
	return git.ConfigChange{Key: key(branch, checksKey), New: string(value)}
}

func key(branch, name string) string { return "branch." + branch + "." + name }
