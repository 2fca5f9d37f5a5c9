package e2e

import (
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["team"] = team
	scriptCommands["they"] = they
	scriptCommands["own"] = ownCommits
	scriptCommands["snapshot"] = snapshot
	scriptCommands["same"] = same
	scriptCommands["holds"] = holds
}

// team [PATH CONTENTS]... makes $WORK/origin with one commit on main, and two
// clones of it: $WORK/theirs, and $WORK/repo, which it enters on branch topic.
func team(ts *testscript.TestScript, _ bool, args []string) {
	work := ts.Getenv("WORK")
	gitOutput(ts, "init", "-q", "--bare", "-b", "main", work+"/origin")
	gitOutput(ts, "init", "-q", "-b", "main", work+"/theirs")
	ts.Check(ts.Chdir(work + "/theirs"))
	commit(ts, false, append([]string{"start", "README.md", `# app\n`}, args...))
	gitOutput(ts, "remote", "add", "origin", work+"/origin")
	gitOutput(ts, "push", "-qu", "origin", "main")
	gitOutput(ts, "clone", "-q", work+"/origin", work+"/repo")
	ts.Check(ts.Chdir(work + "/repo"))
	gitOutput(ts, "switch", "-qc", "topic")
}

// they BRANCH MESSAGE [PATH CONTENTS]... has a colleague push a commit to a branch.
// they BRANCH -- COMMAND has them run a shell command on it instead, and force the push.
func they(ts *testscript.TestScript, _ bool, args []string) {
	here, author := ts.MkAbs("."), ts.Getenv("GIT_AUTHOR_NAME")
	ts.Check(ts.Chdir(ts.Getenv("WORK") + "/theirs"))
	ts.Setenv("GIT_AUTHOR_NAME", "Colleague")
	gitOutput(ts, "fetch", "-q")
	gitOutput(ts, "switch", "-qC", args[0], "origin/"+args[0])
	if args[1] == "--" {
		ts.Check(ts.Exec("sh", "-ec", args[2]))
	} else {
		commit(ts, false, args[1:])
	}
	gitOutput(ts, "push", "-qf", "origin", args[0])
	ts.Setenv("GIT_AUTHOR_NAME", author)
	ts.Check(ts.Chdir(here))
}

// own BRANCH PARENT SUBJECT... must be a straight line of just those commits on the parent's tip.
func ownCommits(ts *testscript.TestScript, _ bool, args []string) {
	gitOutput(ts, "merge-base", "--is-ancestor", args[1], args[0])
	got := gitOutput(ts, "log", "--reverse", "--topo-order", "--format=%s", args[1]+".."+args[0], "--")
	wantSame(ts, "the commits of "+args[0], strings.Join(append(slices.Clone(args[2:]), ""), "\n"), got)
}

// snapshot remembers the branches, their records, HEAD, the index and the files, for `same`.
func snapshot(ts *testscript.TestScript, _ bool, _ []string) { ts.Setenv("SNAPSHOT", usersState(ts)) }

// same requires that all is as it was at the snapshot. It keeps the last command's output.
func same(ts *testscript.TestScript, _ bool, _ []string) {
	stdout, stderr := ts.ReadFile("stdout"), ts.ReadFile("stderr")
	wantSame(ts, "the repository", ts.Getenv("SNAPSHOT"), usersState(ts))
	replay(ts, stdout, stderr)
}

func usersState(ts *testscript.TestScript) string {
	config := slices.Sorted(strings.Lines(gitOutput(ts, "config", "--local", "--list")))
	return usersRefs(ts) + usersFiles(ts) + strings.Join(config, "") + gitOutput(ts, "status", "--porcelain", "-uall") + gitOutput(ts, "branch", "--show-current")
}

// holds FILE TEXT compares a file, or REVISION:FILE, with a text. In TEXT, \n is a newline.
func holds(ts *testscript.TestScript, _ bool, args []string) {
	var got string
	if strings.Contains(args[0], ":") {
		got = gitOutput(ts, "show", args[0])
	} else {
		got = ts.ReadFile(args[0])
	}
	wantSame(ts, args[0], strings.ReplaceAll(args[1], `\n`, "\n"), got)
}
