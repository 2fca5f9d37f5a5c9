//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// repo is the benchmark's repository: Go's source as one packed commit on main.
type repo struct {
	home, dir string
	env       []string
	known     []string // git's subcommands
}

func openRepo(home, binary string) (*repo, error) {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return nil, err
	}
	r := &repo{home: home, dir: filepath.Join(home, "repo")}
	if r.env, err = gittest.Env(home); err != nil {
		return nil, err
	}
	r.env = append(r.env, "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	if _, err := os.Stat(r.dir); err != nil {
		if err := r.create(); err != nil {
			return nil, err
		}
	}
	known, err := r.git("--list-cmds=main,others")
	r.known = strings.Fields(known)
	version, _ := r.git("version")
	fmt.Printf("%s, %s/%s, %d cores\n", version, runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	return r, err
}

func (r *repo) create() error {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	if err := os.CopyFS(r.dir, os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src"))); err != nil {
		return err
	}
	for _, line := range []string{
		"init -q -b main", "remote add origin https://example.invalid/o/r.git",
		"add -f .", "commit -q -m start", "repack -adq", "switch -qc topic",
	} {
		if _, err := r.git(strings.Fields(line)...); err != nil {
			return err
		}
	}
	return nil
}

func (r *repo) has(t tool) bool {
	found := t.needs == "" || slices.Contains(r.known, t.needs)
	if !found {
		fmt.Fprintf(os.Stderr, "%s is not installed, and is left out\n", t.name)
	}
	return found
}

func (r *repo) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = r.dir, slices.Clip(r.env)
	return cmd
}

func (r *repo) git(args ...string) (string, error) { return output(r.command(args...)) }

func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%.80s: %w: %s", cmd, err, exit.Stderr)
	}
	return strings.TrimSpace(string(out)), err
}

// time runs whole commands, and gives the memory of the largest process among them and their children.
func (r *repo) time(commands [][]string, env []string) (took time.Duration, peakKB int64, err error) {
	syscall.Sync() // so that no tool waits for the disk on account of the one before
	for _, args := range commands {
		cmd := r.command(args...)
		cmd.Env = append(cmd.Env, env...)
		start := time.Now()
		if _, err := output(cmd); err != nil {
			return 0, 0, err
		}
		took += time.Since(start)
		peakKB = max(peakKB, peakKBOf(cmd.ProcessState.SysUsage().(*syscall.Rusage)))
	}
	return took, peakKB, nil
}

func peakKBOf(usage *syscall.Rusage) int64 {
	peak := int64(usage.Maxrss) //nolint:unconvert // 32 bits on some systems
	if runtime.GOOS == "darwin" {
		return peak >> 10
	}
	return peak
}

// objectFiles lists the files of the object database.
func (r *repo) objectFiles() (map[string]bool, error) {
	files := map[string]bool{}
	objectDir := filepath.Join(r.dir, ".git", "objects")
	return files, filepath.WalkDir(objectDir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = true
		}
		return err
	})
}

// restore puts the branch back, and removes every object and log entry that a run made.
func (r *repo) restore(b branch) error {
	if _, err := r.git("switch", "-q", "--discard-changes", "-C", "topic", b.commits[len(b.commits)-1]); err != nil {
		return err
	}
	if err := r.restoreStack(b); err != nil {
		return err
	}
	if _, err := r.git("switch", "-q", cmp.Or(b.startOn, "topic")); err != nil {
		return err
	}
	files, err := r.objectFiles()
	for path := range files {
		if !b.objectFiles[path] {
			err = errors.Join(err, os.Remove(path))
		}
	}
	for _, dir := range []string{"refs/zerg", "logs", "ORIG_HEAD"} {
		err = errors.Join(err, os.RemoveAll(filepath.Join(r.dir, ".git", dir)))
	}
	return err
}
