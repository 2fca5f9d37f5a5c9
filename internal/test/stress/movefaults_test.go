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

// newMoveScene is the stack of [newStackScene], with a command to run on one of its branches.
func newMoveScene(t *testing.T, on, commandLine string) (s *scene, records [2]string) {
	list := filepath.Join(t.TempDir(), "list")
	if err := os.WriteFile(list, []byte("pick stacked\ndrop topic\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s = newStackScene(t, "stack")
	s.command, s.args, s.points = commandLine, strings.Fields(strings.ReplaceAll(commandLine, "LIST", list)), nil
	repo := gittest.At(t, s.dir)
	if strings.Contains(commandLine, "--restack") { // which needs a parent that has moved on
		repo.Git("branch", "-f", "stacked", repo.Git("commit-tree", "-p", "stacked", "-p", "main", "-m", "merge",
			repo.Git("merge-tree", "--write-tree", "stacked", "main")))
	}
	repo.Git("switch", "-q", on)
	s.old, s.oldFiles, records[0] = refs(repo), workState(repo), recordsOf(repo)
	rehearsal := s.take(t)
	rehearsal.wantStatus(rehearsal.step(func(at checkpoint) { s.points = append(s.points, at.name) }), 0)
	s.new, s.newFiles, records[1] = refs(rehearsal.Repo), workState(rehearsal.Repo), recordsOf(rehearsal.Repo)
	if s.new == s.old && s.newFiles == s.oldFiles {
		t.Fatal("the command does nothing here")
	}
	return s, records
}

func recordsOf(repo *gittest.Repo) string {
	out, _ := repo.Command("git", "config", "--get-regexp", `^branch\.`).Output() // it fails if there is none
	return string(out)
}

// TestFaultsInMoves kills the commands that work inside a stack, at places where they start a git.
func TestFaultsInMoves(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ on, commandLine string }{
		"merge":      {"topic", "sync --merge"},
		"restack":    {"topic", "sync --restack"},
		"new":        {"stacked", "new --insert middle"},
		"walk":       {"topic", "bottom"},
		"walk-carry": {"stacked", "down"},
		"onto":       {"topic", "onto main"},
		"edit":       {"topic", "stack edit LIST"},
		"backport":   {"topic", "backport --to main"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, records := newMoveScene(t, c.on, c.commandLine)
			sample(t, s, len(s.points)*len(blows), 61, func(k *take, i int) {
				k.wantWhole(records, k.step(func(at checkpoint) {
					if at.index == i/len(blows) {
						k.t.Logf("%+v at %s", blows[i%len(blows)], at.name)
						blows[i%len(blows)].deal(at.pid)
					}
				}))
			})
			if s.new == s.old {
				return
			}
			t.Run("between-refs-and-files", func(t *testing.T) {
				k := s.take(t)
				k.wantWhole(records, k.step(func(at checkpoint) {
					if at.name == "refs committed" {
						blow{syscall.SIGKILL, true}.deal(at.pid)
					}
				}))
			})
		})
	}
}

// wantWhole checks that the next command finds refs, records and files all old or all new.
func (k *take) wantWhole(records [2]string, run outcome) {
	k.t.Helper()
	k.wantUncommitted()
	zerg(k.t, k.Repo, 0, "stack")
	s, got := k.scene, [3]string{refs(k.Repo), recordsOf(k.Repo), workState(k.Repo)}
	if got != [3]string{s.old, records[0], s.oldFiles} {
		same(k.t, "the refs after "+run.output, got[0], s.new)
		same(k.t, "the records", got[1], records[1])
		same(k.t, "the work tree", got[2], s.newFiles)
	}
	k.wantUncommitted()
	k.wantCarried()
	fsck(k.t, k.Repo)
}
