// Package oplog owns the operation log, from which undo works.
//
// An operation is a ref under refs/zerg/ops/, created in the transaction that
// moves its refs, so there is never a rewrite without its entry. The ref points
// at a commit whose message is the entry as JSON, and whose parents are every
// old and new tip. The ref is then hidden: only its reflog keeps that commit from
// `git gc`, so that no push or graph shows what an operation removed.
package oplog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/git/odb"
	"github.com/git-zerg/git-zerg/internal/past"
)

const (
	prefix = git.OwnPrefix + "ops/"
	format = 1
)

// Entry is one operation.
type Entry struct {
	Format  int       `json:"format"`
	Time    time.Time `json:"time"`
	Command string    `json:"command"`
	// Branch is the full name of the branch that was checked out.
	Branch  string          `json:"branch"`
	Summary string          `json:"summary"`
	Refs    []git.RefUpdate `json:"refs"`
	// Files lists, in order, the moves that a work tree's files follow.
	Files []FileMove `json:"files,omitempty"`
	// Config is what changed in the records of the branches.
	Config []git.ConfigChange `json:"config,omitempty"`
	// Trunks are those of Refs that were only fast-forwarded. That one has moved on since does not stop an undo.
	Trunks []git.Name `json:"trunks,omitempty"`
	// Excluded are the paths that git is to ignore in this clone from then on, and Unexcluded no longer.
	Excluded   []git.Name `json:"excluded,omitempty"`
	Unexcluded []git.Name `json:"unexcluded,omitempty"`
	// Past is what is to be remembered of each branch after the entry is gone.
	Past []BranchStep `json:"past,omitempty"`

	// ID is the entry's commit.
	ID object.ID `json:"-"`
}

// BranchStep is what an operation did to one branch.
type BranchStep struct {
	Branch git.Name `json:"branch"`
	past.Step
}

// FileMove takes the files of a work tree from one commit to another, if it has Branch checked out.
type FileMove struct {
	Branch git.Name  `json:"branch"`
	From   object.ID `json:"from"`
	To     object.ID `json:"to"`
	// IndexOnly leaves the files themselves as they are.
	IndexOnly bool `json:"indexOnly,omitempty"`
	// Staged, if set, is the one of From and To that is no tip, but holds what was in the index.
	Staged object.ID `json:"staged,omitempty"`
	// SwitchTo, if set, is the branch that is checked out afterwards.
	SwitchTo git.Name `json:"switchTo,omitempty"`
	// AnyWorkTree is set if the user let the move change other work trees. That holds for its undo too.
	AnyWorkTree bool `json:"anyWorkTree,omitempty"`
}

// Reverse returns the move that takes m back.
func (m FileMove) Reverse() FileMove {
	if m.From, m.To = m.To, m.From; m.SwitchTo != "" {
		m.Branch, m.SwitchTo = m.SwitchTo, m.Branch
	}
	return m
}

// Concerns reports whether the operation ran on a branch, or moved it.
func (e Entry) Concerns(branch string) bool {
	return e.Branch == branch || slices.ContainsFunc(e.Refs, func(u git.RefUpdate) bool { return u.Name == branch }) ||
		slices.ContainsFunc(e.Files, func(m FileMove) bool { return git.BranchPrefix+string(m.SwitchTo) == branch })
}

// MovedNoRef reports whether the operation only recorded something, such as a parent.
func (e Entry) MovedNoRef() bool { return len(e.Refs) == 0 }

// Rename makes the entry speak of a branch by its new name, as `git branch -m` does for the ref and the config.
func (e *Entry) Rename(from, to string) {
	if e.Branch == git.BranchPrefix+from {
		e.Branch = git.BranchPrefix + to
	}
	for i, u := range e.Refs {
		if u.Name == git.BranchPrefix+from {
			e.Refs[i].Name = git.BranchPrefix + to
		}
	}
	for i, m := range e.Files {
		if m.Branch == git.Name(from) {
			e.Files[i].Branch = git.Name(to)
		}
	}
	for i, s := range e.Past {
		if s.Branch == git.Name(from) {
			e.Past[i].Branch = git.Name(to)
		}
	}
	for i, c := range e.Config {
		if name, ok := strings.CutPrefix(c.Key, "branch."+from+"."); ok && !strings.Contains(name, ".") {
			e.Config[i].Key = "branch." + to + "." + name
		}
	}
}

// Add puts an entry in the store, and returns the update that adds it to the log.
func Add(store *odb.Store, refs git.Refs, e Entry) (git.RefUpdate, error) {
	e.Format = format
	data, err := json.Marshal(convertNames(e, git.QuoteName))
	var parents []object.ID
	for _, u := range e.Refs {
		parents = append(parents, u.Old, u.New)
	}
	for _, m := range e.Files {
		parents = append(parents, m.From, m.To)
	}
	slices.Sort(parents)
	who := object.Ident(fmt.Sprintf("%s %d +0000", object.Nobody.Person(), e.Time.Unix()))
	commit := store.PutCommit(object.Commit{
		Tree: store.Root(object.Entry{}), Author: who, Committer: who,
		Parents: slices.DeleteFunc(slices.Compact(parents), func(id object.ID) bool { return id == "" }),
		Message: "git zerg rewrite " + e.Command + "\n\n" + string(data) + "\n",
	})
	// Names keep their order even if the clock goes back.
	sequence := e.Time.UnixNano()
	if names := refs.Under(prefix); len(names) > 0 {
		last, _ := parseName(names[len(names)-1])
		sequence = max(sequence, last+1)
	}
	return git.RefUpdate{Name: refName(sequence, commit.ID), New: commit.ID}, err
}

// Read returns the log, newest first. The refs must be [WithoutPurged].
func Read(store *odb.Store, refs git.Refs) ([]Entry, error) {
	names := refs.Under(prefix)
	slices.Reverse(names)
	ids := make([]object.ID, len(names))
	for i, name := range names {
		ids[i] = commitOf(refs, name)
	}
	commits, err := store.Commits(ids)
	entries := make([]Entry, len(ids))
	for i := 0; err == nil && i < len(ids); i++ {
		entries[i], err = parse(names[i], commits[i])
	}
	return entries, err
}

func parse(name string, commit *object.Commit) (Entry, error) {
	e := Entry{ID: commit.ID}
	_, data, _ := strings.Cut(commit.Message, "\n\n")
	err := json.Unmarshal([]byte(data), &e)
	if e.Format > format {
		return e, failure.Failed.Errorf("the operation log has an entry in format %d, from a newer git-zerg", e.Format).
			Hint("upgrade git-zerg")
	}
	e = convertNames(e, git.UnquoteName)
	isEmpty := len(e.Refs)+len(e.Config)+len(e.Past) == 0
	if err != nil || e.Format != format || isEmpty || slices.ContainsFunc(e.Refs, damaged) {
		return e, failure.Failed.Errorf("the operation log has a damaged entry").
			Next("remove it with", advice.Git("update-ref", "-d", name))
	}
	return e, nil
}

func damaged(u git.RefUpdate) bool {
	_, oldErr := object.ParseID(string(cmp.Or(u.Old, u.New)))
	_, newErr := object.ParseID(string(cmp.Or(u.New, u.Old)))
	return oldErr != nil || newErr != nil || strings.Contains(u.Name, "\x00")
}

// convertNames quotes or unquotes those names of an entry that are no [git.Name].
func convertNames(e Entry, convert func(string) string) Entry {
	e.Branch, e.Refs, e.Config = convert(e.Branch), slices.Clone(e.Refs), slices.Clone(e.Config)
	for i := range e.Refs {
		e.Refs[i].Name = convert(e.Refs[i].Name)
	}
	for i, c := range e.Config {
		e.Config[i] = git.ConfigChange{Key: convert(c.Key), Old: convert(c.Old), New: convert(c.New)}
	}
	return e
}
