// Package request owns what the user asked for: one type for each command, with its
// arguments, and the options that they share. A request can be stored, since an
// operation that has stopped goes on by running its request again.
//
// A new command is a type here and a line in kinds.
package request

import (
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Request is a value of one of the types below.
type Request interface {
	// Command is its name in results and in the log.
	Command() report.Command
}

// Tidy folds follow-ups into the commits that they belong to.
type Tidy struct{}

// Command implements [Request].
func (Tidy) Command() report.Command { return report.CommandTidy }

// Squash makes the named commits one.
type Squash struct {
	Commits []string `json:"commits,omitempty"`
	Message string   `json:"message,omitempty"`
}

// Command implements [Request].
func (Squash) Command() report.Command { return report.CommandSquash }

// SquashAll makes the whole branch one commit.
type SquashAll struct {
	Message string `json:"message,omitempty"`
}

// Command implements [Request].
func (SquashAll) Command() report.Command { return report.CommandSquash }

// SquashMarked folds fixup!, squash! and amend! commits.
type SquashMarked struct{}

// Command implements [Request].
func (SquashMarked) Command() report.Command { return report.CommandSquash }

// SquashRelated folds commits that share a scope or files, and are close in time.
type SquashRelated struct{}

// Command implements [Request].
func (SquashRelated) Command() report.Command { return report.CommandSquash }

// SquashSmall folds runs of small commits.
type SquashSmall struct{}

// Command implements [Request].
func (SquashSmall) Command() report.Command { return report.CommandSquash }

// Reorder puts the named commits in the given order.
type Reorder struct {
	Commits []string `json:"commits,omitempty"`
}

// Command implements [Request].
func (Reorder) Command() report.Command { return report.CommandReorder }

// ReorderByArea groups all commits by area and type.
type ReorderByArea struct{}

// Command implements [Request].
func (ReorderByArea) Command() report.Command { return report.CommandReorder }

// Reword replaces a commit's message. With no Message it opens the editor.
type Reword struct {
	Commit  string `json:"commit,omitempty"`
	Message string `json:"message,omitempty"`
}

// Command implements [Request].
func (Reword) Command() report.Command { return report.CommandReword }

// RewordConventional gives each subject a type and a scope.
type RewordConventional struct{}

// Command implements [Request].
func (RewordConventional) Command() report.Command { return report.CommandReword }

// Split cuts what a commit does to some paths off the rest.
type Split struct {
	Commit  string `json:"commit,omitempty"`
	Paths   Paths  `json:"paths,omitempty"`
	Message string `json:"message,omitempty"`
}

// Command implements [Request].
func (Split) Command() report.Command { return report.CommandSplit }

// SplitHunks is [Split] for the hunks that the user picks.
type SplitHunks struct {
	Commit  string `json:"commit,omitempty"`
	Paths   Paths  `json:"paths,omitempty"`
	Message string `json:"message,omitempty"`
}

// Command implements [Request].
func (SplitHunks) Command() report.Command { return report.CommandSplit }

// SplitByDir cuts a commit into one for each directory.
type SplitByDir struct {
	Commit string `json:"commit,omitempty"`
}

// Command implements [Request].
func (SplitByDir) Command() report.Command { return report.CommandSplit }

// Absorb folds staged hunks into the commits that own their lines.
type Absorb struct{}

// Command implements [Request].
func (Absorb) Command() report.Command { return report.CommandAbsorb }

// AbsorbInto folds all that is staged into one commit.
type AbsorbInto struct {
	Commit string `json:"commit,omitempty"`
}

// Command implements [Request].
func (AbsorbInto) Command() report.Command { return report.CommandAbsorb }

// Apply runs the text of a script.
type Apply struct {
	Script string `json:"script,omitempty"`
}

// Command implements [Request].
func (Apply) Command() report.Command { return report.CommandApply }

// Drop removes commits, and their changes.
type Drop struct {
	Commits []string `json:"commits,omitempty"`
}

// Command implements [Request].
func (Drop) Command() report.Command { return report.CommandDrop }

// DropPaths removes from every commit what it did to some paths.
type DropPaths struct {
	Paths Paths `json:"paths,omitempty"`
}

// Command implements [Request].
func (DropPaths) Command() report.Command { return report.CommandDrop }

// Move takes commits to another branch of the stack.
type Move struct {
	Commits []string `json:"commits,omitempty"`
	To      git.Name `json:"to,omitempty"`
}

// Command implements [Request].
func (Move) Command() report.Command { return report.CommandMove }

// SplitStack cuts the branch into a stack, after the named commits or by size.
type SplitStack struct {
	After []string `json:"after,omitempty"`
}

// Command implements [Request].
func (SplitStack) Command() report.Command { return report.CommandSplitStack }

// Sync catches up with the base.
type Sync struct {
	NoFetch bool `json:"noFetch,omitempty"`
	Only    bool `json:"only,omitempty"`
	All     bool `json:"all,omitempty"`
	Prune   bool `json:"prune,omitempty"`
	Tidy    bool `json:"tidy,omitempty"`
	// Keep and Drop answer for commits that are unclear.
	Keep []string `json:"keep,omitempty"`
	Drop []string `json:"drop,omitempty"`

	Merge   bool `json:"merge,omitempty"`
	NoMerge bool `json:"noMerge,omitempty"`
	Restack bool `json:"restack,omitempty"`

	Repo string `json:"repo,omitempty"`

	Branch    string `json:"branch,omitempty"`
	PruneOnly bool   `json:"pruneOnly,omitempty"`
}

// Command implements [Request].
func (Sync) Command() report.Command { return report.CommandSync }

// Undo takes back the latest operation, or the one with this id and all later ones.
type Undo struct {
	ID string `json:"id,omitempty"`
}

// Command implements [Request].
func (Undo) Command() report.Command { return report.CommandUndo }

// Planned is a rewrite whose plan is made. It takes the place of a request that met a conflict
// after planning, so that neither an editor nor the index is asked a second time.
type Planned struct {
	For report.Command `json:"for"`
	// Script is the plan, with its exec lines, and Tree is the tree that it ends on.
	Script string    `json:"script"`
	Tree   object.ID `json:"tree"`
	// Dropped are commits that are taken out, with their changes, before the script is read.
	Dropped []string `json:"dropped,omitempty"`
	// Reasons holds why the plan does what it does, which a script leaves out.
	Reasons map[string]string `json:"reasons,omitempty"`
	// Absorbed holds, by commit, the paths from which staged hunks come in. A script leaves those out too.
	Absorbed map[object.ID]Paths `json:"absorbed,omitempty"`
}

// Command implements [Request].
func (p Planned) Command() report.Command { return p.For }

// ReadsRange reports whether a request plans the commits of one branch, and not a stack.
func ReadsRange(r Request) bool {
	switch r.(type) {
	case Move, SplitStack, Sync, Undo, New, Walk, Onto, EditStack, Backport:
		return false
	}
	return true
}
