package request

import (
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git"
)

// New starts a branch on the current one, and switches to it.
type New struct {
	// Name may be empty if there is an Issue.
	Name    git.Name `json:"name,omitempty"`
	Insert  bool     `json:"insert,omitempty"`
	NoFetch bool     `json:"noFetch,omitempty"`
	// Issue is the number of the one that its pull request is to close, and Title that issue's.
	Issue int    `json:"issue,omitempty"`
	Title string `json:"title,omitempty"`
}

// Command implements [Request].
func (New) Command() report.Command { return report.CommandNew }

// Walk switches to another branch of the stack.
type Walk struct {
	// Way is up, down, top or bottom.
	Way report.Command `json:"way"`
}

// Command implements [Request].
func (w Walk) Command() report.Command { return w.Way }

// Onto gives the current branch another parent.
type Onto struct {
	Parent  git.Name `json:"parent"`
	NoFetch bool     `json:"noFetch,omitempty"`
}

// Command implements [Request].
func (Onto) Command() report.Command { return report.CommandOnto }

// EditStack reorders, folds and drops whole branches.
type EditStack struct {
	// List has a line for each branch. With InEditor, the user writes it instead.
	List     string `json:"list,omitempty"`
	InEditor bool   `json:"inEditor,omitempty"`
}

// Command implements [Request].
func (EditStack) Command() report.Command { return report.CommandEditStack }

// Backport copies the named commits, or else the branch's own, to a new branch on a base.
type Backport struct {
	Commits []string `json:"commits,omitempty"`
	To      git.Name `json:"to"`
	NoFetch bool     `json:"noFetch,omitempty"`
}

// Command implements [Request].
func (Backport) Command() report.Command { return report.CommandBackport }
