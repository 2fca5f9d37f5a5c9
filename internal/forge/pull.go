package forge

import (
	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/sanitize"
)

// Pull is a pull request. Its text is as it was read, and is raw.
type Pull struct {
	Repo   Name
	Number int
	URL    string
	// Title lacks the prefix by which some forges mark a draft.
	Title  string
	Body   Body
	Base   string
	Head   Head
	Tip    string // the head's commit
	State  State
	Draft  bool
	Author string
	// Linked means that it is in one of the forge's own stacks, so that its base
	// cannot change before [Client.Unlink].
	Linked bool

	Labels    []string
	Assignees []string
	// Reviewers are the logins and ORG/TEAM names whose review is awaited.
	Reviewers []string
}

// Commit returns the head's commit, or "" if the server does not name it.
func (p *Pull) Commit() object.ID {
	id, _ := object.ParseID(p.Tip)
	return id
}

// State is how far a pull request has come.
type State int

// The states.
const (
	Open State = iota
	Merged
	Closed
)

// Head is the branch whose commits a pull request offers.
type Head struct {
	Repo   Name
	Branch string
}

// Filter chooses pull requests. A zero field matches all.
type Filter struct {
	Head Head
	Base string
}

// Matches reports whether the filter chooses p.
func (f Filter) Matches(p *Pull) bool {
	fromHead := f.Head == Head{} || p.Head.Branch == f.Head.Branch && p.Head.Repo.Equal(f.Head.Repo)
	return fromHead && (f.Base == "" || p.Base == f.Base)
}

// Mergeability is how a pull request stands to its base.
type Mergeability string

// What a server can tell. Right after a push it may not know yet.
const (
	Unknown   Mergeability = "unknown"
	Clean     Mergeability = "clean"
	Behind    Mergeability = "behind"
	Conflicts Mergeability = "conflicts"
)

// NewPull is a pull request to be created.
type NewPull struct {
	Repo  Name
	Base  string
	Head  Head
	Title sanitize.Title
	Body  sanitize.Body
	Draft bool
}

// Edit is a change to a pull request. What is nil or empty stays as it is.
type Edit struct {
	Title *sanitize.Title
	Body  *Body
	Base  string
	// Close ends it without a merge.
	Close bool
}
