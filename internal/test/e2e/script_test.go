package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

const testdata = "../../../testdata"

func TestMain(m *testing.M) { os.Exit(gittest.MainWithBinary(m)) }

type scriptCommand = func(ts *testscript.TestScript, neg bool, args []string)

// scriptCommands are what scripts can say beyond testscript's own commands.
// Other files of this package add to them.
var scriptCommands = map[string]scriptCommand{
	"git":    func(ts *testscript.TestScript, neg bool, args []string) { expect(ts, neg, ts.Exec("git", args...)) },
	"status": status,
	"repo":   repo,
	"commit": commit,
	"keep":   keep,
	"needs":  needs,
	"german": german,
}

// TestScript runs each folder of testdata/script as a subtest.
func TestScript(t *testing.T) {
	t.Parallel()
	topics, err := filepath.Glob(testdata + "/script/*")
	if err != nil || len(topics) == 0 {
		t.Fatalf("no scripts found: %v", err)
	}
	for _, dir := range topics {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			testscript.Run(t, testscript.Params{Dir: dir, Setup: setup, Cmds: scriptCommands, RequireUniqueNames: true})
		})
	}
}

func setup(env *testscript.Env) error {
	vars, homeErr := gittest.Env(filepath.Join(env.WorkDir, ".home"))
	data, err := filepath.Abs(testdata)
	env.Vars = append(append(env.Vars, vars...), "TESTDATA="+data)
	return errors.Join(homeErr, err)
}

func expect(ts *testscript.TestScript, neg bool, err error) {
	if neg && err == nil {
		ts.Fatalf("unexpected success")
	}
	if !neg {
		ts.Check(err)
	}
}

// status CODE PROGRAM ARG... runs a program that must exit with that code.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// repo [INIT-ARG...] makes $WORK/repo with one commit on main, and enters it on branch topic.
func repo(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", append([]string{"init", "-q", "-b", "main", ts.Getenv("WORK") + "/repo"}, args...)...))
	ts.Check(ts.Chdir(ts.Getenv("WORK") + "/repo"))
	commit(ts, false, []string{"start", "README.md", `# app\n`})
	ts.Check(ts.Exec("git", "switch", "-qc", "topic"))
}

// commit MESSAGE [PATH CONTENTS]... writes the files and commits everything.
// In the message and the contents, \n is a newline.
func commit(ts *testscript.TestScript, _ bool, args []string) {
	newlines := strings.NewReplacer(`\n`, "\n")
	for i := 1; i < len(args); i += 2 {
		path := ts.MkAbs(args[i])
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
		ts.Check(os.WriteFile(path, []byte(newlines.Replace(args[i+1])), 0o666))
	}
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "--allow-empty-message", "--cleanup=whitespace", "-m", newlines.Replace(args[0])))
}

// keep NAME stores the last command's trimmed output in a variable.
func keep(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

// needs TOOL... fails in CI if a tool is missing. It goes before `[!exec:TOOL] skip`.
func needs(ts *testscript.TestScript, _ bool, args []string) {
	for _, tool := range args {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("ZERG_TEST_REQUIRE_TOOLS") != "" {
			ts.Fatalf("%s is required here, and is not on PATH", tool)
		}
	}
}

// german has git speak German from here on. A locale such as de_DE is seldom installed,
// and git would fall back on English. Where tools are required, so is the translation.
func german(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Setenv("LC_ALL", "C.UTF-8")
	ts.Setenv("LANGUAGE", "de")
	expect(ts, true, ts.Exec("git", "--git-dir=absent", "status"))
	if said := ts.ReadFile("stderr"); !strings.Contains(said, "Kein Git-Repository") && os.Getenv("ZERG_TEST_REQUIRE_TOOLS") != "" {
		ts.Fatalf("git's German is required here, and it said: %s", said)
	}
}
