//go:build unix

package stress

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// uncommitted is the user's work, which must be there whenever a command is killed.
var uncommitted = map[string]string{"changed": "not staged\n", "staged": "staged\n", "untracked": "new\n"}

// These lines are uncommitted changes to a file that the commands change too.
const stagedLine, unstagedLine = "a staged line\n", "an unstaged line\n"

// newStackScene is a stack of two behind its base, with uncommitted changes, and a command on it that moves files.
func newStackScene(t *testing.T, name string) *scene {
	repo := gittest.New(t, "--template=")
	repo.Env = append(repo.Env, stoppedClock)
	repo.Commit("start", "a", "1\n2\n3\n4\n5\n6\n7\n8\n9\n", "changed", "1\n", "gone", "1\n",
		".gitattributes", "new* filter=checkpoint\n")
	repo.Git("switch", "-qc", "stacked")
	repo.Commit("edit the start", "a", "one\n2\n3\n4\n5\n6\n7\n8\n9\n", "mine", "1\n")
	repo.Git("switch", "-qc", "topic")
	repo.Commit("add more", "more", "1\n")
	repo.Git("switch", "-q", "main")
	repo.Git("rm", "-q", "gone")
	theirs := "1\n2\n3\n4\n5\n6\n7\n8\nnine\n"
	if name == "resolve" || name == "continue" || name == "abort" {
		theirs = "eins\n2\n3\n4\n5\n6\n7\n8\n9\n"
	}
	repo.Commit("move on", "a", theirs, "new1", "1\n", "new2", "2\n")
	repo.Git("switch", "-q", "topic")
	for path, text := range uncommitted {
		repo.Write(path, text)
	}
	repo.Write("a", "one\n2\n3\n"+stagedLine+"4\n5\n6\n7\n8\n9\n")
	repo.Git("add", "staged", "a")
	repo.Write("a", "one\n2\n3\n"+stagedLine+"4\n5\n"+unstagedLine+"6\n7\n8\n9\n")

	s := &scene{command: name, dir: repo.Dir, args: []string{name}, topLevel: true}
	s.old, s.oldFiles = refs(repo), workState(repo)
	switch name {
	case "drop":
		s.args = []string{"rewrite", "drop", repo.Git("rev-parse", "topic")}
	case "shape":
		plan := filepath.Join(t.TempDir(), "plan.json")
		text := `{"tip": "` + repo.Git("rev-parse", "topic") + `", "commits": [
			{"from": ["topic"], "paths": ["staged", "changed", "untracked"]}]}`
		if err := os.WriteFile(plan, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		s.args = []string{"shape", "--uncommitted", plan}
	case "edit":
		s.args, s.waits = []string{"edit", "stacked"}, true
	case "continue-edit", "abort-edit":
		zerg(t, repo, 0, "edit", "stacked")
		repo.Write("mine", "edited\n")
		s.command, s.waits = strings.TrimSuffix(name, "-edit"), true
		s.args = []string{s.command}
	case "undo":
		zerg(t, repo, 0, "sync")
		s.old, s.oldFiles = refs(repo), workState(repo)
	case "resolve":
		s.args = []string{"sync", "--resolve"}
	case "continue", "abort":
		zerg(t, repo, 3, "sync", "--resolve")
		repo.Write("a", "both\n2\n3\n4\n5\n6\n7\n8\n9\n")
		repo.Git("add", "-A")
	}
	rehearsal := s.take(t)
	rehearsal.wantStatus(rehearsal.step(func(at checkpoint) { s.points = append(s.points, at.name) }), 0, 3)
	s.new, s.newFiles = refs(rehearsal.Repo), workState(rehearsal.Repo)
	return s
}

// TestFaultsWithFiles kills the commands that move files, at each place where they start a git.
func TestFaultsWithFiles(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"sync", "drop", "undo", "resolve", "continue", "abort", "shape", "edit", "continue-edit", "abort-edit",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStackScene(t, name)
			sample(t, s, len(s.points)*len(blows), 31, func(k *take, i int) {
				k.mended(k.step(func(at checkpoint) {
					if at.index == i/len(blows) {
						k.t.Logf("%+v at %s", blows[i%len(blows)], at.name)
						blows[i%len(blows)].deal(at.pid)
					}
				}))
			})
			t.Run("between-refs-and-files", func(t *testing.T) {
				k := s.take(t)
				k.mended(k.step(func(at checkpoint) {
					if at.name == "refs committed" {
						blow{syscall.SIGKILL, true}.deal(at.pid)
					}
				}))
			})
		})
	}
}

// mended checks what is promised after any fault, and that the next commands lead to one of the two whole states.
func (k *take) mended(run outcome) {
	k.t.Helper()
	s, now := k.scene, refs(k.Repo)
	if now != s.old && now != s.new {
		k.t.Fatalf("the refs are neither old nor new:\n%s\n%s", now, run.output)
	}
	if _, err := os.Stat(filepath.Join(k.Dir, ".git", "zerg-paused.json")); err != nil { // in a pause, they wait
		k.wantUncommitted()
		k.wantCarried()
	} else if !s.waits {
		k.wantUncommitted()
	}
	want := s.newFiles
	switch s.command {
	case "resolve", "abort", "edit":
		_ = k.Command("git-zerg", "abort").Run() // there may be nothing to give up
		want = s.oldFiles
	case "continue":
		if _, err := os.Stat(filepath.Join(k.Dir, ".git", "zerg-paused.json")); err == nil {
			zerg(k.t, k.Repo, 0, "continue")
		}
		same(k.t, "the refs", refs(k.Repo), s.new)
	default:
		if now == s.old {
			want = s.oldFiles
		}
		zerg(k.t, k.Repo, 0, "stack")
	}
	same(k.t, "the work tree after "+run.output, workState(k.Repo), want)
	k.wantUncommitted()
	k.wantCarried()
	fsck(k.t, k.Repo)
}

func (k *take) wantUncommitted() {
	k.t.Helper()
	for path, text := range uncommitted {
		got, err := os.ReadFile(filepath.Join(k.Dir, path))
		k.check(err)
		same(k.t, path, string(got), text)
	}
}

func (k *take) wantCarried() {
	k.t.Helper()
	data, err := os.ReadFile(filepath.Join(k.Dir, "a"))
	k.check(err)
	file, staged := string(data), k.Git("show", ":a")
	if !strings.Contains(file, stagedLine) || !strings.Contains(file, unstagedLine) ||
		!strings.Contains(staged, stagedLine) || strings.Contains(staged, unstagedLine) {
		k.t.Fatalf("uncommitted lines are lost or mixed up; the file:\n%s\nthe index:\n%s", file, staged)
	}
}

// A power cut can stop git itself when it has written only some of the files.
func TestHalfWrittenFilesAreFinished(t *testing.T) {
	t.Parallel()
	s := newStackScene(t, "sync")
	k := s.take(t)
	k.step(func(at checkpoint) {
		if at.name == "refs committed" {
			blow{syscall.SIGKILL, true}.deal(at.pid)
		}
	})
	k.Write("new1", "1\n")
	k.check(os.Remove(filepath.Join(k.Dir, "gone")))
	k.Write("a", "edited after the crash\n")
	said := zerg(t, k.Repo, 0, "sync")
	if !strings.Contains(said, "stay as they are, without what came in: a; ") {
		t.Errorf("want a warning that names a alone:\n%s", said)
	}
	same(t, "the edit", k.Git("diff", "--name-only"), "a\nchanged")
	_, merged, _ := strings.Cut(said, "run: git show ")
	k.Write("a", k.Git("show", strings.Fields(merged)[0])+"\n")
	same(t, "the work tree", workState(k.Repo), s.newFiles)
}
