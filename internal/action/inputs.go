package action

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// Command is what the action is asked to do.
type Command string

// The commands.
const (
	PR    Command = "pr"
	Check Command = "check"
	Tidy  Command = "tidy"
	Sync  Command = "sync"
	Land  Command = "land"
)

// Inputs are the inputs of action.yml. An empty one was not given.
type Inputs struct {
	Command                      Command
	Token, Base, Feature         string
	Title, Body, Summary         string
	Labels, Reviewers, Assignees []string
	Draft, DryRun, Linear        bool
	Method                       string
	// Timeout is how long `land` waits. With none, it does not.
	Timeout time.Duration
}

// ReadInputs reads the variables that action.yml sets. They are not INPUT_*,
// which the runner does not give to a composite action's steps.
func ReadInputs() (Inputs, error) {
	in := Inputs{
		Command: Command(cmp.Or(input("command"), string(PR))),
		Token:   input("token"), Base: input("base"), Feature: input("feature"), Method: input("method"),
		Title: input("title"), Body: os.Getenv(variable("body")), Summary: input("summary"),
		Labels: listInput("labels"), Reviewers: listInput("reviewers"), Assignees: listInput("assignees"),
	}
	if !slices.Contains([]Command{PR, Check, Tidy, Sync, Land}, in.Command) {
		return in, failure.Usage.Errorf("the input `command` is %q", in.Command).
			Hint("set it to pr, check, tidy, sync or land")
	}
	if text := input("timeout"); text != "" {
		if in.Timeout, _ = time.ParseDuration(text); in.Timeout <= 0 {
			return in, failure.Usage.Errorf("the input `timeout` is %q", text).Hint("write it as 30m or 2h")
		}
	}
	var draftErr, dryRunErr, linearErr error
	in.Draft, draftErr = boolInput("draft")
	in.DryRun, dryRunErr = boolInput("dry-run")
	in.Linear, linearErr = boolInput("linear")
	return in, errors.Join(draftErr, dryRunErr, linearErr)
}

func variable(name string) string {
	return "ZERG_INPUT_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
}

func input(name string) string { return strings.TrimSpace(os.Getenv(variable(name))) }

// listInput takes names on one line with commas, or one to a line.
func listInput(name string) []string {
	return strings.FieldsFunc(input(name), func(r rune) bool { return r == ',' || r == '\n' })
}

// boolInput refuses what it does not know: `dry-run: yes` must not mean a real run.
func boolInput(name string) (bool, error) {
	switch value := input(name); strings.ToLower(value) {
	case "true":
		return true, nil
	case "false", "":
		return false, nil
	default:
		return false, failure.Usage.Errorf("the input `%s` is %q", name, value).Hint("set it to true or false")
	}
}
