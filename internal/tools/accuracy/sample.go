package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// branch is a real pull request branch; see testdata/accuracy/README.md.
type branch struct {
	Repo, Base, Tip, Landed string
	PR                      int
	Agent                   bool
	Commits                 map[string]label // by the first labelDigits of the id
}

const labelDigits = 12

type label struct {
	Label, Kind, Target string
	NeedsReword         bool
}

func (b branch) String() string { return fmt.Sprintf("%s#%d", b.Repo, b.PR) }

// heldOut reports whether the branch is from a repository that no rule or weight was chosen on.
func (b branch) heldOut() bool {
	tunedOn := []string{
		"charmbracelet/bubbletea", "encode/starlette", "github/spec-kit", "google/gson", "sinatra/sinatra",
	}
	return !slices.Contains(tunedOn, b.Repo)
}

// sample is the real branches of which the user has a clone.
type sample struct {
	branches       []branch
	clones, folder string
	env            []string
}

func readSample(file, clones string) (*sample, error) {
	s := &sample{clones: clones}
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &s.branches); err != nil {
		return nil, fmt.Errorf("read %s: %w", file, err)
	}
	s.branches = slices.DeleteFunc(s.branches, func(b branch) bool { return !s.has(b.Repo) })
	if len(s.branches) == 0 {
		return nil, fmt.Errorf("%s has no clone, as OWNER/NAME, of a repository that %s lists", clones, file)
	}
	if s.folder, err = os.MkdirTemp("", "zerg-accuracy"); err != nil {
		return nil, err
	}
	s.env, err = gittest.Env(s.folder)
	return s, err
}

func (s *sample) close() { os.RemoveAll(s.folder) }

func (s *sample) has(repo string) bool {
	_, err := os.Stat(filepath.Join(s.clones, repo))
	return err == nil
}

// clone is a temporary repository that borrows the objects of the user's clone.
type clone struct {
	dir string
	env []string
	// spent, if set, adds up the processor time of the commands that are run.
	spent *time.Duration
}

// open returns a new repository with main at the branch's base, and HEAD on topic
// at its tip. Nothing is checked out. It lasts until the next call.
func (s *sample) open(ctx context.Context, b branch) (clone, error) {
	c := clone{dir: filepath.Join(s.folder, "clone"), env: s.env}
	objects, err := filepath.Abs(filepath.Join(s.clones, b.Repo, "objects"))
	if err != nil {
		return c, err
	}
	if _, err := os.Stat(objects); err != nil {
		objects = filepath.Join(filepath.Dir(objects), ".git", "objects")
	}
	if err := os.RemoveAll(c.dir); err != nil {
		return c, err
	}
	if _, err := (clone{dir: s.folder, env: s.env}).git(ctx, "init", "-q", "--template=", "-b", "topic",
		c.dir); err != nil {
		return c, err
	}
	contents := map[string]string{
		"objects/info/alternates": objects,
		"refs/heads/main":         b.Base,
		"refs/heads/topic":        b.Tip,
	}
	for name, text := range contents {
		if err := os.WriteFile(filepath.Join(c.dir, ".git", name), []byte(text+"\n"), 0o666); err != nil {
			return c, err
		}
	}
	return c, nil
}

func (c clone) git(ctx context.Context, args ...string) (string, error) {
	out, err := c.run(ctx, "git", args...)
	return strings.TrimSpace(string(out)), err
}

// zerg runs the measured binary with --json, and decodes what it prints into result.
func (c clone) zerg(ctx context.Context, result any, args ...string) error {
	program, err := filepath.Abs(*binary)
	if err != nil {
		return err
	}
	out, err := c.run(ctx, program, append(args, "--json")...)
	if err != nil {
		return fmt.Errorf("%w%s", err, out)
	}
	return json.Unmarshal(out, result)
}

func (c clone) run(ctx context.Context, program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = c.dir, c.env, &stderr
	out, err := cmd.Output()
	if c.spent != nil && cmd.ProcessState != nil {
		*c.spent += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	if err != nil {
		err = fmt.Errorf("%s %s: %w: %s", filepath.Base(program), strings.Join(args, " "), err, &stderr)
	}
	return out, err
}
