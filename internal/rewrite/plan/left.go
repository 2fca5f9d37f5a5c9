package plan

import (
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// Left is work that a planner saw and did not do.
type Left struct {
	Commit *object.Commit // nil for staged changes
	Paths  []string
	Reason string
	Next   Command
}

// Command is something for the user to run. Its commits go at the end, by the
// ids that they will have then.
type Command struct {
	advice.Command
	Commits []*object.Commit
	// TakesBase is set for a command of ours, which must be given the same --base.
	TakesBase bool
	// OnlyReads is set for a command that rewrites nothing, and so takes no --linear.
	OnlyReads bool
	// LastFlag, if set, is the flag that takes the commit as its value.
	LastFlag string
}

// Rewrite returns the command `git zerg rewrite ARGS COMMIT...`.
func Rewrite(args string, commits ...*object.Commit) Command {
	return Command{Command: advice.Zerg("rewrite").With(strings.Fields(args)...), Commits: commits, TakesBase: true}
}

// AddLeft lists paths that stay for the same reason together.
func AddLeft(list []Left, left Left) []Left {
	i := slices.IndexFunc(list, func(l Left) bool { return l.Reason == left.Reason })
	if i < 0 {
		return append(list, left)
	}
	if paths := list[i].Paths; paths[len(paths)-1] != left.Paths[0] {
		list[i].Paths = append(paths, left.Paths...)
	}
	return list
}
