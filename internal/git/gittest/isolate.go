package gittest

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

// Isolate gives this process the environment of Env until the test ends, for
// tests that call our packages directly.
func Isolate(t testing.TB) {
	t.Helper()
	adopt(tempEnv(t), t.Setenv)
}

// MainIsolated is a TestMain that does the same for examples, which have no testing.T.
func MainIsolated(m *testing.M) int {
	home, err := os.MkdirTemp("", "zerg-test-home")
	var env []string
	if err == nil {
		defer os.RemoveAll(home)
		env, err = Env(home)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	adopt(env, func(name, value string) { os.Setenv(name, value) })
	return m.Run()
}

// adopt drops the variables through which a developer's own set-up could reach a test, and sets env.
func adopt(env []string, set func(name, value string)) {
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		begins := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		prefixes := []string{
			"GIT_", "GITHUB_", "GH_", "GITEA_", "FORGEJO_", "GITLAB_", "GLAB_", "GL_HOST", "CI_",
			"ZERG_", "SSH_", "GNUPG",
		}
		if slices.ContainsFunc(prefixes, begins) && !begins("ZERG_TEST_") {
			set(name, "") // so that a test puts it back
			os.Unsetenv(name)
		}
	}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		set(name, value)
	}
}
