// Package gittest gives tests real git repositories, cut off from the
// developer's own config, credentials and CI variables.
package gittest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// calm holds the config files that keep git and go from detaching a process, which
// would go on writing while a test reads or removes its folders. They are files
// because git drops config in the environment on the far side of a local push.
var calm = map[string]string{
	".config/git/config":        "[maintenance]\nauto = false\n[gc]\nauto = 0\n[receive]\nautoGC = false\n",
	".config/go/telemetry/mode": "off\n",
}

// Env makes home the only source of config, and returns a complete environment for it.
func Env(home string) ([]string, error) {
	for name, text := range calm {
		path := filepath.Join(home, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			return nil, err
		}
	}
	env := []string{
		"HOME=" + home, "XDG_CONFIG_HOME=" + filepath.Join(home, ".config"), "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C",
		"GIT_AUTHOR_NAME=Author", "GIT_AUTHOR_EMAIL=author@example.com",
		"GIT_COMMITTER_NAME=Committer", "GIT_COMMITTER_EMAIL=committer@example.com",
		"GIT_TERMINAL_PROMPT=0", "GIT_ALLOW_PROTOCOL=file:http",
	}
	for _, name := range []string{"PATH", "SYSTEMROOT"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env, nil
}

func tempEnv(t testing.TB) []string {
	t.Helper()
	env, err := Env(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return env
}

// Need returns the path of a tool. Without the tool it skips the test, or fails
// it where ZERG_TEST_REQUIRE_TOOLS is set, as it is in CI.
func Need(t testing.TB, tool string) string {
	t.Helper()
	path, err := exec.LookPath(tool)
	if err != nil && os.Getenv("ZERG_TEST_REQUIRE_TOOLS") != "" {
		t.Fatalf("%s is required here, and is not on PATH", tool)
	}
	if err != nil {
		t.Skipf("skipped: this test needs %s on PATH", tool)
	}
	return path
}

// Repo is a temporary repository.
type Repo struct {
	Dir string
	Env []string // of every command run in it
	t   testing.TB
}

// New makes an empty repository on branch main, passing args to `git init`.
func New(t testing.TB, args ...string) *Repo {
	t.Helper()
	r := At(t, t.TempDir())
	r.Git(append([]string{"init", "-q", "-b", "main"}, args...)...)
	return r
}

// At runs commands in an existing directory, with a home and a temp directory of their own.
func At(t testing.TB, dir string) *Repo {
	return &Repo{Dir: dir, Env: append(tempEnv(t), "TMPDIR="+t.TempDir()), t: t}
}

// Command prepares a program to run in the repository.
func (r *Repo) Command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = r.Dir, r.Env
	return cmd
}

// Git runs git, which must succeed, and returns its trimmed output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	return r.GitInput("", args...)
}

// GitInput is Git with text on standard input.
func (r *Repo) GitInput(input string, args ...string) string {
	r.t.Helper()
	var stderr strings.Builder
	cmd := r.Command("git", args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// Write puts a file in the work tree.
func (r *Repo) Write(path, contents string) {
	r.t.Helper()
	path = filepath.Join(r.Dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(contents), 0o666); err != nil {
		r.t.Fatal(err)
	}
}

// Script writes an executable file, at an absolute path or one in the repository. A child
// does it, because a descriptor of ours could leak into another test's fork and make the file busy.
func (r *Repo) Script(path, body string) {
	r.t.Helper()
	install := r.Command("sh", "-c", `printf '#!/bin/sh\n%s\n' "$1" >"$2" && chmod +x "$2"`, "sh", body, path)
	if out, err := install.CombinedOutput(); err != nil {
		r.t.Fatalf("write %s: %v\n%s", path, err, out)
	}
}

// Commit writes pairs of path and contents, commits everything and returns the id.
func (r *Repo) Commit(message string, files ...string) string {
	r.t.Helper()
	for i := 0; i < len(files); i += 2 {
		r.Write(files[i], files[i+1])
	}
	r.Git("add", "-A")
	r.GitInput(message+"\n", "commit", "-q", "--allow-empty", "--allow-empty-message", "--cleanup=verbatim", "-F", "-")
	return r.Git("rev-parse", "HEAD")
}
