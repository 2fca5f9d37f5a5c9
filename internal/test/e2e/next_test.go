package e2e

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/internal/cli"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

func init() { scriptCommands["next"] = runNext }

// adviceJSON is what every object that --json prints has.
type adviceJSON struct {
	Next []struct {
		Argv       []string
		Why, Needs string
		Continues  bool
	}
	Notices []struct{ Code, Message string }
}

// next PATTERN [VALUE...] runs, with no shell, the first entry of "next" in the last command's JSON whose
// arguments match, and the entries that continue it. Each that needs a value takes one. `! next` expects a failure.
func runNext(ts *testscript.TestScript, neg bool, args []string) {
	var reply adviceJSON
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &reply))
	pattern, err := regexp.Compile(args[0])
	ts.Check(err)
	values, started := args[1:], false
	for _, step := range reply.Next {
		if started && (!step.Continues || err != nil) {
			break
		}
		if !started && (step.Continues || !pattern.MatchString(strings.Join(step.Argv, " "))) {
			continue
		}
		if started = true; step.Needs != "" {
			at := slices.Index(step.Argv, step.Needs)
			if at < 0 || len(values) == 0 {
				ts.Fatalf("cannot fill in %s of %q from %q", step.Needs, step.Argv, values)
			}
			step.Argv[at], values = values[0], values[1:]
		}
		ts.Logf("running: %q", step.Argv)
		err = ts.Exec(step.Argv[0], step.Argv[1:]...)
	}
	if !started || len(values) > 0 {
		ts.Fatalf("no entry matches %q and takes %q, among %+v", pattern, args[1:], reply.Next)
	}
	expect(ts, neg, err)
}

// A command that is added later is tried too. With no arguments, it gives a result or a failure.
func TestEveryCommandGivesNextAndNotices(t *testing.T) {
	t.Parallel()
	r := gittest.New(t)
	r.Commit("start", "README", "start\n")
	r.Git("switch", "-qc", "topic")
	r.Commit("add apples", "apples", "1\n")
	r.Env = append(r.Env, "GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true")
	var try func(cmd *cobra.Command, words []string)
	try = func(cmd *cobra.Command, words []string) {
		for _, below := range cmd.Commands() {
			if below.Hidden {
				continue
			}
			words := slices.Concat(words, []string{below.Name()})
			for _, flags := range [][]string{{"--json"}, {"--json", "--no-such-flag"}} {
				args := slices.Concat(words, flags)
				out, _ := r.Command("git", args...).Output()
				checkAdvice(t, args, out)
			}
			try(below, words)
		}
	}
	try(cli.Commands(), []string{"zerg"})
}

func checkAdvice(t *testing.T, args []string, out []byte) {
	t.Helper()
	var reply adviceJSON
	if err := json.Unmarshal(out, &reply); err != nil || reply.Next == nil || reply.Notices == nil {
		t.Errorf("%q lacks next or notices (%v): %s", args, err, out)
	}
	for _, step := range reply.Next {
		needsAbsent := step.Needs != "" && !slices.Contains(step.Argv, step.Needs)
		if len(step.Argv) < 2 || step.Argv[0] != "git" || step.Why == "" || needsAbsent {
			t.Errorf("%q gives a bad step: %+v", args, step)
		}
	}
	for _, n := range reply.Notices {
		if n.Code == "" || n.Message == "" {
			t.Errorf("%q gives a bad notice: %+v", args, n)
		}
	}
}
