package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-zerg/git-zerg/history"
)

func init() {
	scriptCommands["hosted"] = hostedClone
	scriptCommands["colleague"] = colleaguePushes
	scriptCommands["agree"] = commandsAgree
	scriptCommands["served"] = servedCommits
}

// hosted makes $WORK/repo as if it were cloned from a stand-in for GitHub, and enters it on main.
// $ORIGIN is the server's repository.
func hostedClone(ts *testscript.TestScript, _ bool, _ []string) {
	repo(ts, false, nil)
	startHub(ts, nil)
	gitOutput(ts, "switch", "-q", "main")
	gitOutput(ts, "branch", "-qD", "topic")
	gitOutput(ts, "branch", "-qu", "origin/main")
	gitOutput(ts, "remote", "set-head", "origin", "main")
	ts.Setenv("ORIGIN", ts.Getenv("WORK")+"/hub/"+scriptRepo+".git")
}

// colleague BRANCH[:START] MESSAGE [PATH CONTENTS]... has someone with another name and address push a commit
// to $ORIGIN. With START, the branch is cut from that one. Nothing is fetched here.
func colleaguePushes(ts *testscript.TestScript, _ bool, args []string) {
	here, clone := ts.MkAbs("."), ts.Getenv("WORK")+"/colleague"
	branch, start, cut := strings.Cut(args[0], ":")
	if !cut {
		start = branch
	}
	for name, value := range map[string]string{
		"GIT_AUTHOR_NAME": "Bob", "GIT_AUTHOR_EMAIL": "bob@example.com",
		"GIT_COMMITTER_NAME": "Bob", "GIT_COMMITTER_EMAIL": "bob@example.com",
	} {
		defer ts.Setenv(name, ts.Getenv(name))
		ts.Setenv(name, value)
	}
	ts.Check(os.RemoveAll(clone))
	gitOutput(ts, "clone", "-q", "-b", start, ts.Getenv("ORIGIN"), clone)
	ts.Check(ts.Chdir(clone))
	commit(ts, false, args[1:])
	gitOutput(ts, "push", "-q", "origin", "HEAD:refs/heads/"+branch)
	ts.Check(ts.Chdir(here))
}

// served BRANCH BASE SUBJECT... must be what a pull request of the branch into the base shows on $ORIGIN.
func servedCommits(ts *testscript.TestScript, _ bool, args []string) {
	got := gitOutput(ts, "-C", ts.Getenv("ORIGIN"), "log", "--reverse", "--format=%s", args[1]+".."+args[0], "--")
	wantSame(ts, "the server's "+args[0], strings.Join(append(slices.Clone(args[2:]), ""), "\n"), got)
}

// agree PARENT SUBJECT... must be what every command takes the current branch's parent and own commits to be.
func commandsAgree(ts *testscript.TestScript, _ bool, args []string) {
	branch := strings.TrimSpace(gitOutput(ts, "branch", "--show-current"))
	run := func(args ...string) string { return gitOutput(ts, args...) }
	wrong, err := disagreements(run, branch, args[0], args[1:], true)
	ts.Check(err)
	if len(wrong) > 0 {
		ts.Fatalf("want %s on %s with %q, but:\n%s", branch, args[0], args[1:], strings.Join(wrong, "\n"))
	}
}

// disagreements asks each command about the current branch, and describes the answers that are not the
// wanted one. A plain pr is asked only if the server has the parent.
func disagreements(
	git func(...string) string, branch, parent string, subjects []string, served bool,
) ([]string, error) {
	var (
		stacks        history.Stacks
		sync, rewrite history.Result
		pr, prStack   offeredBranch
	)
	for _, query := range []struct {
		command string
		answer  any // for encoding/json
	}{
		{"stack", &stacks}, {"sync -n", &sync}, {"rewrite -n", &rewrite}, {"pr -n", &pr}, {"pr --stack -n", &prStack},
	} {
		if query.command == "pr -n" && !served {
			continue
		}
		out := git(strings.Fields("zerg --json " + query.command)...)
		if err := json.Unmarshal([]byte(out), query.answer); err != nil {
			return nil, fmt.Errorf("%s printed %s: %w", query.command, out, err)
		}
	}

	var wrong []string
	check := func(command, gotParent string, count int, commits []history.Commit) {
		var got []string
		for _, c := range commits {
			got = append(got, c.Subject)
		}
		gotParent = strings.TrimPrefix(strings.TrimPrefix(gotParent, "origin/"), "upstream/")
		if gotParent != parent || count != len(subjects) || commits != nil && !slices.Equal(got, subjects) {
			wrong = append(wrong, fmt.Sprintf("%s: %d commits %q on %q", command, count, got, gotParent))
		}
	}
	listed := firstWhere(stacks.Branches, func(b history.StackBranch) bool { return b.Name == branch })
	check("stack", listed.Parent, listed.Commits, nil)
	synced := firstWhere(sync.Branches, func(b history.BranchResult) bool { return b.Name == branch })
	check("sync -n", synced.Parent, len(synced.Before), synced.Before)
	check("rewrite -n", rewrite.Base, len(rewrite.Before), rewrite.Before)
	if served {
		check("pr -n", pr.Base, pr.Commits, nil)
	}
	offered := firstWhere(prStack.Stack, func(b offeredBranch) bool { return b.Branch == branch })
	check("pr --stack -n", offered.Base, offered.Commits, nil)
	return wrong, nil
}

// offeredBranch is part of what `git zerg pr --json` prints.
type offeredBranch struct {
	Branch, Base string
	Commits      int
	Stack        []offeredBranch
}

func firstWhere[T any](list []T, matches func(T) bool) (found T) {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		found = list[i]
	}
	return found
}
