//go:build unix

package stress

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// TestFaults puts each command, on each engine, through each kind of fault.
func TestFaults(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"tidy-memory", "tidy-git", "reorder-memory", "reorder-git", "absorb-memory", "absorb-git", "undo"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			command, engine, _ := strings.Cut(name, "-")
			s := newScene(t, command, engine)
			faults := map[string]func(*testing.T, *scene){
				"signal": signalAtCheckpoints, "timed-signal": signalAtAnyTime, "group-kill": killGroupWhileGitHoldsLocks,
				"commit": commitMeanwhile, "gc": gcMeanwhile, "prune": pruneAtTheLastMoment, "full-disk": fullDisk,
			}
			// These meet code that all commands share, so a quick run spares some.
			if command == "tidy" || command == "undo" || gittest.Scale(1) > 1 {
				maps.Copy(faults, map[string]func(*testing.T, *scene){
					"reflog": unwritableReflog, "half-moved": halfMovedRefs, "stale-lock": staleRefLock,
					"temp": unusableTempDir, "hook": failingHook, "signer": failingSigner, "stdout": closedStdout,
				})
			}
			for name, fault := range faults {
				t.Run(name, func(t *testing.T) { fault(t, s) })
			}
		})
	}
}

// sample runs one in every few trials, and all of them at a large enough scale.
// Scenes start at different offsets, so that between them they leave few gaps.
func sample(t *testing.T, s *scene, trials, every int, trial func(k *take, i int)) {
	every = (every-1)/gittest.Scale(1) + 1
	for i := len(s.command+s.engine) % every; i < trials; i += every {
		t.Run(fmt.Sprint(i), func(t *testing.T) { trial(s.take(t), i) })
	}
}

// blow is a signal, for the process alone or for its whole group, as a terminal sends it.
type blow struct {
	signal syscall.Signal
	group  bool
}

var blows = []blow{
	{syscall.SIGKILL, false}, {syscall.SIGINT, false}, {syscall.SIGTERM, false},
	{syscall.SIGKILL, true}, {syscall.SIGINT, true}, {syscall.SIGTERM, true},
}

func (b blow) deal(pid int) {
	if b.group {
		pid = -pid
	}
	_ = syscall.Kill(pid, b.signal) // it may have ended
}

func signalAtCheckpoints(t *testing.T, s *scene) {
	sample(t, s, len(s.points)*len(blows), 17, func(k *take, i int) {
		b, point := blows[i%len(blows)], i/len(blows)
		run := k.step(func(at checkpoint) {
			if at.index == point {
				k.t.Logf("%+v at %s", b, at.name)
				b.deal(at.pid)
			}
		})
		tookEffect := k.survived(run)
		switch {
		case b.signal == syscall.SIGKILL:
			k.wantStatus(run, killed)
			if tookEffect != (point >= slices.Index(s.points, "refs committed")) {
				k.t.Fatalf("took effect: %v; the refs must stay as the kill found them", tookEffect)
			}
		case tookEffect:
			k.wantStatus(run, 0)
		case point < 2:
			k.wantStatus(run, 130, killed) // these gits start before the program listens for signals
		default:
			k.wantStatus(run, 130)
		}
	})
}

// signalAtAnyTime reaches what lies between checkpoints, such as writing the pack.
func signalAtAnyTime(t *testing.T, s *scene) {
	k, start := s.take(t), time.Now()
	k.wantStatus(k.run(), 0)
	whole, trials := time.Since(start), gittest.Scale(len(blows))
	sample(t, s, trials, 1, func(k *take, i int) {
		b, delay := blows[i%len(blows)], whole*time.Duration(i+1)/time.Duration(trials)
		k.t.Logf("%+v after %v", b, delay)
		run := k.follow(k.command(), func(pid int) {
			time.Sleep(delay)
			b.deal(pid)
		}, nil)
		k.wantStatus(run, 0, 130, killed)
		if s.engine == "git" {
			// Git cannot remove a lock file if a signal comes in the very call that creates it.
			_ = os.Remove(filepath.Join(k.Dir, ".git", "packed-refs.lock"))
		}
		k.survived(run)
	})
}

// A git that died of our kill -9 would leave its lock files behind.
func killGroupWhileGitHoldsLocks(t *testing.T, s *scene) {
	for _, name := range []string{"refs prepared", "checking out"} {
		if !slices.Contains(s.points, name) {
			continue
		}
		k := s.take(t)
		run := k.step(func(at checkpoint) {
			if at.name == name {
				blow{syscall.SIGKILL, true}.deal(at.pid)
			}
		})
		for _, pattern := range []string{"refs/*/*.lock", "worktrees/*/*.lock"} {
			if locks, _ := filepath.Glob(filepath.Join(k.Dir, ".git", pattern)); len(locks) > 0 {
				t.Fatalf("git left %s", locks)
			}
		}
		if k.survived(run) {
			t.Fatal("a child went on to move the refs")
		}
	}
}

func commitMeanwhile(t *testing.T, s *scene) {
	commitAt := func(k *take, chosen func(checkpoint) bool) (made bool) {
		k.Write("late", "made meanwhile\n")
		k.Git("add", "-N", "late")
		var madeAt string
		run := k.step(func(at checkpoint) {
			// The commit fails while the ref is locked.
			if chosen(at) && k.Command("git", "commit", "-m", "feat: come late", "late").Run() == nil {
				madeAt = at.name
			}
		})
		k.wantStatus(run, 0, 5)
		if madeAt != "" && k.Git("ls-tree", "topic", "late") == "" {
			k.t.Fatalf("the commit made at %q was lost:\n%s", madeAt, run.output)
		}
		if madeAt == "git update-ref" { // which starts only once the refs have been read
			k.wantStatus(run, 5)
		}
		if run.status == 5 {
			k.Git("reset", "-q", "--soft", "topic^")
			same(k.t, "but for the late commit, the refs", refs(k.Repo), s.old)
		}
		return madeAt != ""
	}
	// Gits overlap, so a checkpoint's index in the rehearsal does not say which it is now.
	if !commitAt(s.take(t), func(at checkpoint) bool { return at.name == "git update-ref" }) {
		t.Fatal("no commit was made before the refs moved")
	}
	sample(t, s, len(s.points), 16, func(k *take, i int) { commitAt(k, func(at checkpoint) bool { return at.index == i }) })
}

func gcMeanwhile(t *testing.T, s *scene) {
	sample(t, s, len(s.points), 12, func(k *take, i int) {
		run := k.step(func(at checkpoint) {
			if at.index == i {
				out, err := k.Command("git", "gc", "-q", "--prune=now").CombinedOutput()
				k.t.Logf("gc at %s: %v %s", at.name, err, out) // it fails on refs that are locked
			}
		})
		k.wantStatus(run, 0)
		k.survived(run)
	})
}

// pruneAtTheLastMoment plays a gc that decided what to keep before the command
// began, and deletes the rest when it is about to move the refs.
func pruneAtTheLastMoment(t *testing.T, s *scene) {
	k := s.take(t)
	run := k.step(func(at checkpoint) {
		if at.name == "refs prepared" {
			k.check(os.RemoveAll(filepath.Join(k.Dir, ".git", "worktrees")))
			k.Git("repack", "-qad")
			k.Git("prune", "--expire=now")
		}
	})
	k.wantStatus(run, 0)
	k.survived(run)
}

func fullDisk(t *testing.T, s *scene) {
	if exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", t.TempDir()).Run() != nil {
		t.Skip("skipped: this test needs to mount a small disk with `unshare -rm`")
	}
	const pageKiB = 4
	pages := map[string]int{"": 12, "memory": 24, "git": 64}[s.engine]
	sample(t, s, pages, pages/2, func(k *take, i int) {
		root := filepath.Dir(k.Dir)
		run := k.follow(k.command("unshare", "-rm", k.fixture("bin/full-disk"), root, fmt.Sprint(i*pageKiB)), nil, nil)
		k.check(os.RemoveAll(root))
		k.check(os.Rename(root+".after", root))
		k.t.Log(run.output)
		k.wantStatus(run, 0, 1)
		if k.survived(run) != (run.status == 0) || run.status == 0 && i == 0 {
			k.t.Fatalf("exit status %d with %d pages free", run.status, i)
		}
	})
}

// unwritableReflog fails git after it has locked the refs, and has moved some.
func unwritableReflog(t *testing.T, s *scene) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip("skipped: this test needs /dev/full")
	}
	k := s.take(t)
	reflog := filepath.Join(k.Dir, ".git", "logs", "refs", "heads", "stacked")
	log := k.Git("for-each-ref", "refs/zerg")
	run := k.step(func(at checkpoint) {
		// No earlier: the reflogs are read first, and /dev/full has no end.
		if at.name == "refs prepared" {
			k.check(os.Remove(reflog))
			k.check(os.Symlink("/dev/full", reflog))
		}
	})
	k.check(os.Remove(reflog))
	same(t, "the operation log", k.Git("for-each-ref", "refs/zerg"), log)
	k.refused(run, "No space left")
}

// halfMovedRefs plays a git that was itself killed between two refs.
func halfMovedRefs(t *testing.T, s *scene) {
	k := s.take(t)
	stacked := k.Git("rev-parse", "stacked")
	k.wantStatus(k.run(), 0)
	k.Git("update-ref", "refs/heads/stacked", stacked)
	rewrite(t, k.Repo, "undo")
	same(t, "after an undo", refs(k.Repo), s.old)
}

// A missing directory stands for an unwritable one, which root could write to.
func unusableTempDir(t *testing.T, s *scene) {
	k := s.take(t)
	if run := k.run("TMPDIR=" + filepath.Join(k.tempDir, "missing")); s.command == "undo" {
		k.wantStatus(run, 0)
	} else {
		k.refused(run, "TMPDIR")
	}
}

func staleRefLock(t *testing.T, s *scene) {
	k := s.take(t)
	const lock = ".git/refs/heads/stacked.lock"
	k.Write(lock, "")
	run := k.run()
	k.check(os.Remove(filepath.Join(k.Dir, lock))) // it is not ours to remove
	k.refused(run, lock)
}

func failingHook(t *testing.T, s *scene) {
	hooks := []string{"reference-transaction", "pre-rebase", "post-rewrite"}
	if s.command == "undo" {
		hooks = hooks[:1]
	}
	no, err := exec.LookPath("false")
	for _, hook := range hooks {
		k := s.take(t)
		k.check(err)
		dir := t.TempDir()
		k.check(os.Symlink(no, filepath.Join(dir, hook)))
		run := k.run("GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=core.hooksPath", "GIT_CONFIG_VALUE_0="+dir)
		if hook != "post-rewrite" {
			k.refused(run, "hook")
		} else if k.wantStatus(run, 0); !strings.Contains(run.output, "post-rewrite failed") {
			t.Errorf("no warning:\n%s", run.output)
		}
	}
}

func failingSigner(t *testing.T, s *scene) {
	if s.command == "undo" {
		return // it makes no commit of the branch
	}
	k := s.take(t)
	k.refused(k.run("GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=commit.gpgSign", "GIT_CONFIG_VALUE_0=true",
		"GIT_CONFIG_KEY_1=gpg.program", "GIT_CONFIG_VALUE_1=false"), "cannot sign")
}

func closedStdout(t *testing.T, s *scene) {
	k := s.take(t)
	reader, writer, err := os.Pipe()
	k.check(err)
	defer writer.Close()
	reader.Close()
	cmd := k.command()
	cmd.Stdout = writer
	if run := k.follow(cmd, nil, nil); !k.survived(run) || !strings.Contains(run.output, "finished") {
		t.Errorf("want the work done, and word of it:\n%s", run.output)
	}
}
