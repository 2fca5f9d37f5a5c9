package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// onBranch makes the job one for a push of rev to another branch.
func (r *runner) onBranch(branch, rev string) {
	r.author.Git("push", "-qf", "origin", rev+":refs/heads/"+branch)
	r.Git("fetch", "-q", "--depth=1", "origin", "+"+branch+":refs/remotes/origin/"+branch)
	r.Git("checkout", "-q", "-B", branch, "origin/"+branch)
}

func TestActionSkipsBranchesThatAreNobodysWork(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	r := newRunner(t, rig, "push", "")
	orphan := rig.Git("commit-tree", "-m", "publish", "topic^{tree}")
	for branch, rev := range map[string]string{"gh-readonly-queue/main/pr-1-abc": "topic", "gh-pages": orphan, "badges": orphan} {
		r.onBranch(branch, rev)
		for _, command := range []string{"pr", "check"} {
			s := r.use(0, "command", command)
			if wantParts(t, s.log, "::notice title=git zerg::Skipped: "); s.outputs["outcome"] != "skipped" {
				t.Errorf("%s on %s: outputs %v", command, branch, s.outputs)
			}
		}
	}
	r.onBranch("gh-readonly-queue/main/pr-1-abc", "topic")
	wantParts(t, r.run("git zerg pr", "GH_TOKEN="+workflowToken).log, "branches-ignore")
	if pulls := rig.hub.Pulls(scriptRepo); len(pulls) > 0 {
		t.Errorf("opened %+v", pulls)
	}
}

func TestActionChecksAMergeGroup(t *testing.T) {
	t.Parallel()
	const queue = "gh-readonly-queue/main/pr-1-abc"
	rig := messyRig(t)
	// The entry ahead in the queue is not this run's to judge.
	rig.Git("switch", "-q", "--detach", "main")
	rig.Commit("feat: add a cart", "cart.go", "package app\n")
	ahead := rig.Commit("fixup! feat: add a cart", "cart.go", "package app // mended\n")
	tree := rig.Git("merge-tree", "--write-tree", ahead, "topic")
	rig.Git("cherry-pick", "main..topic")
	for method, tc := range map[string]struct {
		head   string
		status int
	}{
		"merge":  {rig.Git("commit-tree", "-p", ahead, "-p", "topic", "-m", "Merge pull request #1", tree), 6},
		"rebase": {rig.Git("rev-parse", "HEAD"), 6},
		"squash": {rig.Git("commit-tree", "-p", ahead, "-m", "feat: add login (#1)", tree), 0},
	} {
		r := newRunner(t, rig, "push", "")
		r.onBranch(queue, tc.head)
		r.files.Write("event.json", fmt.Sprintf(`{"merge_group": {"head_sha": %q, "base_sha": %q}}`, tc.head, ahead))
		s := r.use(tc.status, "command", "check")
		if s.outputs["outcome"] == "skipped" || strings.Contains(s.log, "cart") || r.Git("branch", "--show-current") != queue {
			t.Errorf("%s: ended on %s, with:\n%s", method, r.Git("status"), s.log)
		}
		if s := r.use(0); s.outputs["outcome"] != "skipped" {
			t.Errorf("%s: pr gave %v", method, s.outputs)
		}
	}
}

func TestActionInAContainerTrustsOnlyTheWorkspace(t *testing.T) {
	t.Parallel()
	const otherOwner = "GIT_TEST_ASSUME_DIFFERENT_OWNER=1"
	r := newRunner(t, messyRig(t), "pull_request", scriptRepo)
	r.Env = append(r.Env, otherOwner)
	r.use(0, "command", "tidy")
	r.wantRemoteSubjects("feat: add login")

	elsewhere := "cd " + gittest.New(t).Dir + " && "
	s := r.run(elsewhere + "git zerg rewrite -n")
	hints := suggestions(s.log)
	if s.status != 1 || len(hints) != 1 || !strings.Contains(s.log, "belongs to another user") || strings.Contains(s.log, "actions/checkout") {
		t.Fatalf("outside the workspace:\n%s", s.log)
	}
	wantParts(t, r.run(elsewhere+hints[0]+" && git zerg lock status").log, "not locked")
}

func TestActionInASecondRepository(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	rig.Git("branch", "trunk", "topic")
	for _, event := range []string{
		`{"repository": {"default_branch": "trunk"}}`,
		`{"pull_request": {"number": 1, "head": {"ref": "topic"}, "base": {"ref": "trunk"}}}`,
	} {
		r := newRunner(t, rig, "push", "")
		r.Env = append(r.Env, "GITHUB_REPOSITORY=acme/workflows")
		r.files.Write("event.json", event)
		wantParts(t, r.use(6, "command", "check").log, "topic on main")
	}
}

func TestActionNamesTheTokenForAWorkflowChange(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	r := newRunner(t, rig, "push", "")
	// GitHub puts these words in the push's status line, which a hook cannot.
	rig.remote.Script("hooks/pre-receive", "echo 'refusing to allow a GitHub App to create or update workflow `.github/workflows/ci.yml` without `workflows` permission'; exit 1")
	s := r.use(4, "command", "tidy")
	if wantParts(t, s.log, "Workflows: write", "actions/checkout"); strings.Contains(s.log, "contents: write") || strings.Contains(s.log, "--no-push") {
		t.Errorf("a hint that cannot help:\n%s", s.log)
	}
}

func TestActionSummaryStays(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	r := newRunner(t, rig, "push", "")
	r.use(0, "summary", "People asked to sign in.")
	r.use(0, "command", "tidy")
	wantParts(t, rig.hub.Pulls(scriptRepo)[0].Body, "People asked to sign in.", "login")
}
