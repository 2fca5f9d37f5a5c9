package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// TestActionUnderAct runs action.yml in a real implementation of workflows.
func TestActionUnderAct(t *testing.T) {
	t.Parallel()
	act := gittest.Need(t, "act")
	workflow, _ := filepath.Abs(testdata + "/workflows/act.yml")
	action := gittest.At(t, t.TempDir())
	for _, path := range []string{"action.yml", "internal/action/start.sh"} {
		action.Write(path, textOf(t, filepath.Join(projectRoot, path)))
	}
	rig := messyRig(t)

	for _, tc := range []struct{ eventName, command, outputs string }{
		{"push", "pr", "created 1 http"},
		{"pull_request", "check", "untidy  \n"},
		{"pull_request", "tidy", "updated 1 http"},
	} {
		r := newRunner(t, rig, tc.eventName, scriptRepo)
		args := []string{
			tc.eventName, "-W", workflow, "-e", r.files.Dir + "/event.json", "-s", "GITHUB_TOKEN=" + workflowToken,
			// No Docker, no network, and act's own servers on loopback.
			"-P", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--action-offline-mode",
			"--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1",
		}
		for _, variable := range []string{
			"TEST_CLONE=" + r.Dir, "TEST_ACTION=" + action.Dir, "TEST_OUT=" + r.files.Dir, "TEST_COMMAND=" + tc.command,
			"GITHUB_REPOSITORY=" + scriptRepo, "GITHUB_SERVER_URL=" + rig.hub.URL, "GITHUB_API_URL=" + rig.hub.URL,
		} {
			args = append(args, "--env", variable)
		}
		cmd := r.Command(act, args...)
		cmd.Env = append(cmd.Env, "ACT_DISABLE_VERSION_CHECK=1")
		log, err := cmd.CombinedOutput()
		outputs, _ := os.ReadFile(r.files.Dir + "/outputs")
		if (err != nil) != (tc.command == "check") || !strings.HasPrefix(string(outputs), tc.outputs) {
			t.Fatalf("%s on %s: %v, with outputs %q:\n%s", tc.command, tc.eventName, err, outputs, log)
		}
		if _, err := os.Stat(r.files.Dir + "/ran"); err == nil {
			t.Error("an input reached a shell")
		}
	}
	p := rig.hub.Pulls(scriptRepo)[0]
	wantParts(t, fmt.Sprint(p.Title, p.Body, p.Labels, p.Reviewers, p.Draft),
		`it's "$(touch $TEST_OUT/ran)"`, "‹script›", "outcome=forged", "needs review", "[bob] true")
	if got := rig.remote.Git("log", "--format=%s", "main..topic"); got != "feat: add login" {
		t.Errorf("the remote branch has:\n%s", got)
	}
}
