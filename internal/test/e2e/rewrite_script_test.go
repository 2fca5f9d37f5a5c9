package e2e

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["rewrite"] = rewriteOnBoth
	scriptCommands["refused"] = refused
	scriptCommands["subjects"] = subjects
	scriptCommands["message"] = messageIs
}

func gitOutput(ts *testscript.TestScript, args ...string) string {
	ts.Check(ts.Exec("git", args...))
	return ts.ReadFile("stdout")
}

func usersRefs(ts *testscript.TestScript) string {
	return gitOutput(ts, "for-each-ref", "refs/heads", "refs/notes", "refs/tags")
}

func usersFiles(ts *testscript.TestScript) string {
	return gitOutput(ts, "ls-files", "--stage", ":/") + gitOutput(ts, "diff-files", "-p")
}

func wantSame(ts *testscript.TestScript, what, want, got string) {
	if got != want {
		ts.Fatalf("%s:\n%s\nwant:\n%s", what, got, want)
	}
}

// rewrite ARG... runs `git zerg rewrite` on the git engine, undoes that, and runs
// it on the memory engine. Both must give the same refs, keep the final tree, the
// index and the work tree, and leave no temporary file.
func rewriteOnBoth(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv("GIT_COMMITTER_DATE", "1800000000 +0000")
	run := func(engine string) {
		ts.Check(ts.Exec("git", slices.Concat([]string{"zerg", "rewrite"}, args, []string{"--engine", engine})...))
	}
	refs, files, tree := usersRefs(ts), usersFiles(ts), gitOutput(ts, "rev-parse", "HEAD^{tree}")
	run("git")
	byGit := usersRefs(ts)
	if byGit == refs {
		ts.Fatalf("the rewrite moved no ref")
	}
	gitOutput(ts, "zerg", "rewrite", "undo")
	wantSame(ts, "the refs after an undo", refs, usersRefs(ts))

	run("memory")
	stdout, stderr := ts.ReadFile("stdout"), ts.ReadFile("stderr")
	wantSame(ts, "the refs on the memory engine", byGit, usersRefs(ts))
	wantSame(ts, "the index and the work tree", files, usersFiles(ts))
	if !slices.Contains(args, "absorb") {
		wantSame(ts, "the final tree", tree, gitOutput(ts, "rev-parse", "HEAD^{tree}"))
	}
	if left, _ := filepath.Glob(filepath.Join(ts.Getenv("TMPDIR"), "zerg_*")); len(left) > 0 {
		ts.Fatalf("left behind: %v", left)
	}
	replay(ts, stdout, stderr)
}

// refused CODE ARG... runs `git zerg rewrite`, which must exit with that code and
// a hint, and change no ref, the index or the work tree.
func refused(ts *testscript.TestScript, _ bool, args []string) {
	state := func() string { return gitOutput(ts, "for-each-ref") + usersFiles(ts) }
	before := state()
	status(ts, false, slices.Concat(args[:1], []string{"git", "zerg", "rewrite"}, args[1:]))
	stdout, stderr := ts.ReadFile("stdout"), ts.ReadFile("stderr")
	if !strings.Contains(stderr, "\nhint: ") {
		ts.Fatalf("the error has no hint")
	}
	wantSame(ts, "the repository", before, state())
	replay(ts, stdout, stderr)
}

// replay makes an earlier command's output that of the last.
func replay(ts *testscript.TestScript, stdout, stderr string) {
	_, _ = ts.Stdout().Write([]byte(stdout))
	_, _ = ts.Stderr().Write([]byte(stderr))
}

// subjects SUBJECT... must be the branch's own commits since main, oldest first.
func subjects(ts *testscript.TestScript, _ bool, args []string) {
	got := gitOutput(ts, "rev-list", "--reverse", "--first-parent", "--no-commit-header", "--encoding=UTF-8", "--format=%s", "refs/heads/main..HEAD", "--")
	wantSame(ts, "the subjects", strings.Join(args, "\n")+"\n", got)
}

// message COMMIT TEXT compares a whole message, as stored. In TEXT, \n is a newline.
func messageIs(ts *testscript.TestScript, _ bool, args []string) {
	_, got, _ := strings.Cut(gitOutput(ts, "cat-file", "commit", args[0]), "\n\n")
	wantSame(ts, "the message", strings.ReplaceAll(args[1], `\n`, "\n")+"\n", got)
}
