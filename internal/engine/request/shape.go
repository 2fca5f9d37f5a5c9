package request

import "github.com/git-zerg/git-zerg/internal/engine/report"

// Scope says what the whole change of a branch takes in.
type Scope struct {
	// Uncommitted adds the index, the work tree, and the untracked files that are not ignored.
	Uncommitted bool `json:"uncommitted,omitempty"`
	// Except are files that are no part of the work while they are untracked, such as the plan.
	Except Paths `json:"except,omitempty"`
}

// Changes lists the commits and the hunks. It is never stored, since it changes nothing.
type Changes struct{ Scope }

// Command implements [Request].
func (Changes) Command() report.Command { return report.CommandChanges }

// Shape makes the commits that a plan lists.
type Shape struct {
	Scope
	// Plan is a text that holds the plan.
	Plan string `json:"plan,omitempty"`
	// With, if set, is a shell command that is given the changes, and prints that text.
	With string `json:"with,omitempty"`
}

// Command implements [Request].
func (Shape) Command() report.Command { return report.CommandShape }

// Edit stops at a commit, for the user to change it.
type Edit struct {
	Commit string `json:"commit"`
}

// Command implements [Request].
func (Edit) Command() report.Command { return report.CommandEdit }

// Todo is a list that the user has edited. It takes the place of a request whose drop lines met a conflict.
type Todo struct {
	For    report.Command `json:"for"`
	Script string         `json:"script"`
	// Dropped are the commits whose changes are to go with them.
	Dropped []string `json:"dropped,omitempty"`
}

// Command implements [Request].
func (t Todo) Command() report.Command { return t.For }
