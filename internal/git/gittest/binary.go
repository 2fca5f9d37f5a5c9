package gittest

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// MainWithBinary is a TestMain that builds git-zerg and puts it first on PATH,
// so that tests can run `git zerg` as a user does.
func MainWithBinary(m *testing.M) int {
	dir, err := os.MkdirTemp("", "zerg-test-bin")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", dir, "github.com/git-zerg/git-zerg/cmd/git-zerg")
	build.Stdout, build.Stderr = os.Stderr, os.Stderr
	if build.Run() != nil {
		return 1
	}
	os.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return m.Run()
}
