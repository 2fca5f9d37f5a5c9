//go:build unix

package stress

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// scene is a command, the repository that it starts from, and the two states in
// which it may leave the refs. Each moves three: topic, a stacked branch and notes.
type scene struct {
	// waits is set if all uncommitted changes are out of the files during its pause.
	waits           bool
	command, engine string
	args            []string
	dir             string
	topLevel        bool // args are the whole command, and not those of `rewrite`
	old, new        string
	// For a command that moves files: the two states of the work tree.
	oldFiles, newFiles string
	points             []string // the checkpoints that it passes when nothing goes wrong
}

const (
	dirtyText = "not even staged\n"
	// With the clock stopped, a rewrite gives the same ids each time.
	stoppedClock = "GIT_COMMITTER_DATE=1800000000 +0000"
)

func newScene(t *testing.T, command, engine string) *scene {
	b := &branch{editor: editor{Rand: rand.New(rand.NewPCG(0, 0)), tree: files{}}}
	setA := func(first, last string) { b.tree["a"] = file{plain, first + "\n1\n2\n3\n" + last + "\n"} }
	setA("first", "last")
	b.tree["b"], b.tree[".gitattributes"] = file{plain, "1\n2\n3\n4\n5\n"}, file{plain, "b filter=checkpoint\n"}
	b.write("main", "start", "", b.tree)
	setA("frist!", "last!")
	b.record("feat: exclaim", "from refs/heads/main\n")
	b.tree["b"] = file{plain, "1\n2\n3\n4\n5\n6\n"}
	b.record("feat: count on", "")
	b.stream.WriteString("reset refs/heads/stacked\nfrom refs/heads/topic\n")
	b.tree["c"] = b.tree["b"]
	delete(b.tree, "b")
	b.record("refactor: rename b", "") // so that the reorder needs git's merge
	setA("first!", "last!")
	b.record("typo", "")

	repo := gittest.New(t, "--template=", "-b", "topic")
	repo.Env = append(repo.Env, stoppedClock)
	repo.GitInput(b.stream.String(), "-c", "fastimport.unpackLimit=1", "fast-import", "--quiet")
	repo.Git("config", "notes.rewriteRef", "refs/notes/commits")
	repo.Git("notes", "add", "-m", "a note", "stacked")
	repo.Git("reset", "-q", "--hard")
	repo.Write("a", "first!\n1\n2\n3\nlast!!\n")
	repo.Git("add", "a")
	repo.Write("a", dirtyText)

	s := &scene{command: command, engine: engine, dir: repo.Dir}
	s.args = []string{command, "--engine", engine, "--update-refs"}
	switch command {
	case "tidy":
		s.args = s.args[1:]
	case "reorder":
		s.args = append(s.args, strings.Fields(repo.Git("rev-parse", "topic~1", "topic~2"))...)
	case "undo":
		s.args = s.args[:1]
		rewrite(t, repo, "--update-refs")
	}
	s.old = refs(repo)
	rehearsal := s.take(t)
	rehearsal.wantStatus(rehearsal.step(func(at checkpoint) { s.points = append(s.points, at.name) }), 0)
	s.new = refs(rehearsal.Repo)
	if moved := slices.DeleteFunc(strings.Split(s.new, "\n"), func(ref string) bool { return strings.Contains(s.old, ref) }); len(moved) != 3 {
		t.Fatalf("the scene moves %q, want three refs", moved)
	}
	return s
}

func refs(repo *gittest.Repo) string { return repo.Git("for-each-ref", "refs/heads", "refs/notes") }

// take is a fresh copy of a scene's repository.
type take struct {
	*gittest.Repo
	scene   *scene
	t       *testing.T
	tempDir string
}

func (s *scene) take(t *testing.T) *take {
	root := t.TempDir()
	k := &take{gittest.At(t, filepath.Join(root, "repo")), s, t, filepath.Join(root, "tmp")}
	k.Env = append(k.Env, "TMPDIR="+k.tempDir, stoppedClock)
	k.check(os.CopyFS(k.Dir, os.DirFS(s.dir)))
	k.check(os.Mkdir(k.tempDir, 0o700))
	return k
}

func (k *take) check(err error) {
	if k.t.Helper(); err != nil {
		k.t.Fatal(err)
	}
}

// survived checks all that is promised after any fault, and reports whether the
// command took effect.
func (k *take) survived(run outcome) (tookEffect bool) {
	k.t.Helper()
	now, s := refs(k.Repo), k.scene
	if tookEffect = now == s.new; !tookEffect && now != s.old {
		k.t.Fatalf("the refs are neither old nor new:\n%s\nold:\n%s\n%s", now, s.old, run.output)
	}
	if run.status == 0 && !tookEffect || tookEffect && strings.Contains(run.output, "nothing was changed") {
		k.t.Fatalf("took effect: %v, but the exit status is %d:\n%s", tookEffect, run.status, run.output)
	}
	fsck(k.t, k.Repo)
	if run.status != killed {
		k.wantNoLeftovers()
	}
	if tookEffect {
		rewrite(k.t, k.Repo, "undo")
		same(k.t, "after an undo", refs(k.Repo), s.old)
	} else {
		rewrite(k.t, k.Repo, s.args...)
		same(k.t, "after a second try", refs(k.Repo), s.new)
	}
	k.wantNoLeftovers()
	for _, name := range []string{"a", ".git/index"} {
		before, _ := os.ReadFile(filepath.Join(s.dir, name))
		after, err := os.ReadFile(filepath.Join(k.Dir, name))
		if err != nil || !slices.Equal(before, after) {
			k.t.Fatalf("%s was touched (%v)", name, err)
		}
	}
	return tookEffect
}

// refused is survived for a fault that must make the command fail and say so.
func (k *take) refused(run outcome, words string) {
	k.t.Helper()
	k.wantStatus(run, 1)
	if k.survived(run) || !strings.Contains(run.output, words) || !strings.Contains(run.output, "nothing was changed") {
		k.t.Fatalf("want no change, and an error that says so and %q:\n%s", words, run.output)
	}
}

func (k *take) wantStatus(run outcome, allowed ...int) {
	if k.t.Helper(); !slices.Contains(allowed, run.status) {
		k.t.Fatalf("exit status %d, want one of %v:\n%s", run.status, allowed, run.output)
	}
}

func (k *take) wantNoLeftovers() {
	k.t.Helper()
	k.check(filepath.WalkDir(filepath.Dir(k.Dir), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		left := strings.Contains(entry.Name(), "zerg_") || filepath.Dir(path) == k.tempDir
		switch filepath.Ext(path) {
		case ".lock", ".keep", ".new":
			left = true
		case ".pack":
			_, err := os.Stat(strings.TrimSuffix(path, ".pack") + ".idx")
			left = err != nil
		}
		if left {
			k.t.Fatalf("%s is left over", path)
		}
		return nil
	}))
}
