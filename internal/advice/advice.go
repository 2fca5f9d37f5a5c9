// Package advice is what we tell the user beside a result or a failure, as data:
// notices with a code, and the commands to run next as argument lists. People and
// agents run these word for word, so no other package spells one out as text.
package advice

import (
	"fmt"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/text/phrase"
)

// Command is a call of git. It needs no shell.
type Command struct {
	// Argv starts with "git".
	Argv []string
	// Needs is the argument that the user has to fill in, such as NAME, or empty.
	Needs string
}

// Git returns the command `git ARGS...`.
func Git(args ...string) Command { return Command{Argv: append([]string{"git"}, args...)} }

// Zerg returns the command `git zerg ARGS...`.
func Zerg(args ...string) Command { return Git("zerg").With(args...) }

// With returns the command with more arguments.
func (c Command) With(args ...string) Command {
	c.Argv = slices.Concat(c.Argv, args)
	return c
}

// Needing returns the command with one more argument, which stands for a value that only the user knows.
func (c Command) Needing(placeholder string) Command {
	c.Needs = placeholder
	return c.With(placeholder)
}

// In returns the command as it is run from outside a work tree.
func (c Command) In(dir string) Command {
	c.Argv = slices.Concat([]string{"git", "-C", dir}, c.Argv[1:])
	return c
}

// String is the command as it is typed at a shell.
func (c Command) String() string {
	words := make([]string, len(c.Argv))
	for i, arg := range c.Argv {
		words[i] = phrase.Quote(arg)
	}
	return strings.Join(words, " ")
}

// Hint is one line of advice: a remark, or a reason and the commands that serve it.
type Hint struct {
	Why string
	// Run is to be run in order, for as long as each succeeds.
	Run []Command
}

// Next returns a hint with commands. The reason reads best as "to …" or "if …".
func Next(why string, run ...Command) Hint { return Hint{why, run} }

// Remark returns a hint that gives the state of things, or advice that is no command.
func Remark(format string, args ...any) Hint { return Hint{Why: fmt.Sprintf(format, args...)} }

// SeeHelp returns the hint for a command that was used wrongly.
func SeeHelp(topic ...string) Hint { return Next("to see the usage", Zerg("help").With(topic...)) }

// CommandLine is the hint's commands as one line for a shell.
func (h Hint) CommandLine() string {
	commands := make([]string, len(h.Run))
	for i, c := range h.Run {
		commands[i] = c.String()
	}
	return strings.Join(commands, " && ")
}

// String is the hint as a sentence. The commands come last, so that the rest of the line can be copied.
func (h Hint) String() string {
	switch {
	case len(h.Run) == 0:
		return h.Why
	case h.Why == "":
		return "run: " + h.CommandLine()
	case strings.HasPrefix(h.Why, "to "), strings.HasPrefix(h.Why, "if "):
		return h.Why + ", run: " + h.CommandLine()
	}
	return h.Why + ": " + h.CommandLine()
}

// Step is one command of the "next" list in --json.
type Step struct {
	Argv  []string `json:"argv"`
	Why   string   `json:"why,omitempty"`
	Needs string   `json:"needs,omitempty"`
	// Continues is set if the step belongs with the one before it, and is to be run after that.
	Continues bool `json:"continues,omitempty"`
}

// Steps lists the commands of some hints, each hint once. The list is never nil.
func Steps(hints ...Hint) []Step {
	var steps []Step
	for _, h := range hints {
		why := strings.TrimSuffix(h.Why, " with") // that word only leads up to the command
		for i, c := range h.Run {
			steps = append(steps, Step{c.Argv, why, c.Needs, i > 0})
		}
	}
	return DistinctSteps(steps)
}

// DistinctSteps leaves out what repeats earlier commands. A step and those that continue it
// count as one. The list is never nil.
func DistinctSteps(steps []Step) []Step { return StepsWithout(steps) }

// StepsWithout is [DistinctSteps], and also leaves out the commands of some hints.
func StepsWithout(steps []Step, hints ...Hint) []Step {
	distinct, seen := []Step{}, map[string]bool{}
	for _, h := range hints {
		seen[h.CommandLine()] = true
	}
	for len(steps) > 0 {
		end, same := 0, Hint{}
		for ; end == 0 || end < len(steps) && steps[end].Continues; end++ {
			same.Run = append(same.Run, Command{Argv: steps[end].Argv})
		}
		if line := same.CommandLine(); !seen[line] {
			seen[line], distinct = true, append(distinct, steps[:end]...)
		}
		steps = steps[end:]
	}
	return distinct
}
