package feedback

import (
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
)

// Commands gives the commands that a run suggests. People and agents run them word for
// word, so they have to work from where the user is.
type Commands struct {
	advice.Whereabouts
	// Call is the run's own command, and Subject the branch that it is for.
	Call    advice.Call
	Subject string
	// These are its --stack, --no-force and --upto.
	Stack, NoForce bool
	Upto           string
}

// PR returns the command that submits the subject with some flags.
func (c Commands) PR(flags ...string) advice.Command {
	if !slices.Contains(flags, "--stack") {
		return c.Call.Without("stack", "upto", "dry-run", "save").With(flags...)
	}
	// The other flags were meant for one pull request, and must not reach the rest of the stack.
	return c.Call.Only("head", "upto", "repo", "api-url", "forge", "no-force", "wait", "feature",
		"draft", "reviewer", "label", "assignee", "no-auto-labels", "title-escape").With(flags...)
}

// Again returns the command of this run, with some flags.
func (c Commands) Again(flags ...string) advice.Command { return c.Call.With(flags...) }

// Into returns the command that runs this one again for another base.
func (c Commands) Into(base string) advice.Command { return c.Again("--base", base) }

// Sync returns the commands that sync a branch.
func (c Commands) Sync(branch string) []advice.Command {
	if c.Stack {
		branch = c.Subject // a sync takes the whole stack
	}
	return c.On(branch, c.Call.Sync())
}

// NewBranch is the way on for commits that were made on a trunk.
func NewBranch() advice.Hint {
	return advice.Next("to move your commits to a new branch", advice.Git("switch", "-c").Needing("NAME"))
}

// About names the branch in a notice, where a run has several.
func (c Commands) About(branch string, n advice.Notice) advice.Notice {
	if c.Stack || branch != c.Subject {
		n.Message = branch + ": " + n.Message
	}
	return n
}
