package gittest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// Maintenance detaches, and would then race with the removal of a test's folders.
func TestGitStartsNoMaintenance(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "trace")
	repo, local, served := gittest.New(t), gittest.New(t, "--bare"), gittest.New(t, "--bare")
	server := forgetest.Start()
	defer server.Close()
	server.AddRepo(forgetest.Repo{Name: "acme/app", GitDir: served.Dir})
	repo.Env = append(repo.Env, "GIT_TRACE="+trace)
	// The server's git has an environment of its own, so it reports through a hook.
	served.Script("hooks/post-receive", `echo "served with autoGC=$(git config receive.autoGC)" >>'`+trace+`'`)

	repo.Commit("start")
	repo.Git("push", local.Dir, "main")
	repo.Git("push", server.URL+"/acme/app.git", "main")
	repo.Git("fetch", local.Dir, "main:fetched")

	log, err := os.ReadFile(trace)
	if err != nil {
		t.Fatal(err)
	}
	for _, word := range []string{"git commit", "git receive-pack", "git fetch", "served with autoGC=false"} {
		if !strings.Contains(string(log), word) {
			t.Errorf("the trace lacks %q:\n%s", word, log)
		}
	}
	if strings.Contains(string(log), "git maintenance") {
		t.Errorf("git started maintenance:\n%s", log)
	}
}
