// Command demo tidies a messy branch in a temporary repository and opens its
// pull request on a stand-in for GitHub. It runs from the top of the checkout,
// with git-zerg on PATH.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run() error {
	dir, err := os.MkdirTemp("", "zerg-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	server := forgetest.Start()
	defer server.Close()
	shell, err := setUp(".", dir, server)
	if err != nil {
		return err
	}
	for _, line := range []string{"git zerg rewrite", "git log -1 --format=%B HEAD~3", "git zerg pr", "git zerg pr"} {
		fmt.Printf("\n$ %s\n", line)
		cmd := shell(line)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("%s: %w", line, err)
		}
	}
	for _, pull := range server.Pulls(repoName) {
		fmt.Printf("\nPull request #%d, as the server has it, with labels %v:\n\n%s\n\n%s\n", pull.Number, pull.Labels, pull.Title, pull.Body)
	}
	return nil
}

const repoName = "harbour/tides"

// setUp makes the messy branch and its remote, and returns a way to run shell
// commands there that knows nothing of the user's config or tokens.
func setUp(checkout, dir string, server *forgetest.Server) (func(line string) *exec.Cmd, error) {
	clone, bare := filepath.Join(dir, "tides"), filepath.Join(dir, "tides.git")
	server.AddRepo(forgetest.Repo{Name: repoName, GitDir: bare, Labels: []string{"bug", "documentation", "enhancement"}})
	env, err := gittest.Env(dir)
	if err != nil {
		return nil, err
	}
	env = append(env, "GITHUB_API_URL="+server.URL, "GH_TOKEN="+forgetest.Token, "GH_REPO="+repoName,
		"GIT_COMMITTER_DATE=1767268800 +0000", "GIT_PAGER=cat", "TERM="+os.Getenv("TERM"), "NO_COLOR="+os.Getenv("NO_COLOR"))
	build := exec.Command("sh", "-ec", `sh testdata/demo-branch.sh "$1"; git init -q --bare -b main "$2"
		git -C "$1" remote add origin "$2"; git -C "$1" push -q origin main`, "sh", clone, bare)
	build.Dir, build.Env = checkout, env
	if out, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("make the messy branch: %w: %s", err, out)
	}
	return func(line string) *exec.Cmd {
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir, cmd.Env = clone, env
		return cmd
	}, nil
}
