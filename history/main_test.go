package history_test

import (
	"os"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/gittest"
)

// TestMain cuts the example off from the developer's own git config.
func TestMain(m *testing.M) {
	env := gittest.Env(os.DevNull)
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "ZERG_") && !strings.HasPrefix(name, "ZERG_TEST_") {
			os.Unsetenv(name)
		}
	}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		os.Setenv(name, value)
	}
	os.Exit(m.Run())
}
