//go:build unix

package lock_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/git-zerg/git-zerg/lock"
)

// dropRoot makes file modes bind the process.
func dropRoot() error {
	if os.Geteuid() != 0 {
		return nil
	}
	const nobody = 65534
	if err := syscall.Setuid(nobody); err != nil {
		return err
	}
	_, err := os.ReadDir(os.TempDir()) // root's may be closed to others
	return err
}

func TestMarkerOfAnotherUser(t *testing.T) {
	scope, marker := zergScope(t)
	for dir := filepath.Dir(marker); dir != filepath.Dir(filepath.Dir(scope.WorkTree)); dir = filepath.Dir(dir) {
		must(t, os.Chmod(dir, 0o777))
	}
	user := startContender(t, scope)
	user.send("demote")
	if reply := user.reply(); reply != "ok" {
		t.Skip("cannot leave root:", reply)
	}

	write(t, marker, zergStamp(3*time.Hour))
	must(t, os.Chmod(marker, 0))
	user.send("acquire auth")
	if reply := user.reply(); !strings.HasPrefix(reply, "locked") || !strings.Contains(reply, "permission denied") {
		t.Errorf("an unreadable marker gave %q", reply)
	}
	must(t, os.Chmod(marker, 0o444))
	user.expect("acquire auth", "ok")
	user.expect("release", "ok")

	must(t, os.Chmod(filepath.Dir(marker), 0o555))
	user.expect("acquire auth", `failed: cannot lock feature "auth": write `+marker+": permission denied")
	must(t, os.Chmod(filepath.Dir(marker), 0o777))
	user.expect("acquire auth", "ok")
}

func TestSymlinkedMarkerIsNotFollowed(t *testing.T) {
	scope, marker := zergScope(t)
	victim := filepath.Join(t.TempDir(), "victim")
	write(t, victim, "precious")
	must(t, os.Symlink(victim, marker))
	if err := refused(t, scope); !strings.Contains(err.Error(), "symbolic link") {
		t.Errorf("the refusal does not give the cause: %v", err)
	}
	_, err := lock.Break(t.Context(), scope, nil)
	must(t, err)

	must(t, os.Symlink(victim, marker+".new"))
	must(t, acquire(t, scope).Release())
	if read(t, victim) != "precious" {
		t.Error("the link's target was overwritten")
	}
}

func TestSymlinkedFolderIsNotFollowed(t *testing.T) {
	for link, below := range map[string]string{".gsd": "specs/auth", ".gsd/specs": "auth", ".gsd/specs/auth": ""} {
		scope, elsewhere := scopeAt(t.TempDir(), "auth"), t.TempDir()
		victim := filepath.Join(elsewhere, below, ".lock")
		write(t, victim, "precious")
		link = filepath.Join(scope.WorkTree, link)
		must(t, os.MkdirAll(filepath.Dir(link), 0o777))
		must(t, os.Symlink(elsewhere, link))

		var warning string
		l, err := lock.Acquire(t.Context(), scope, lock.Options{Warn: func(s string) { warning = s }})
		must(t, err)
		must(t, l.Release())
		if read(t, victim) != "precious" || !strings.Contains(warning, "not shared with ZERG") {
			t.Errorf("through %s: target is %q, warning %q", link, read(t, victim), warning)
		}
	}
}

func TestNamedPipesDoNotHang(t *testing.T) {
	scope, marker := zergScope(t)
	must(t, unix.Mkfifo(marker, 0o666))
	_ = refused(t, scope)

	must(t, unix.Mkfifo(filepath.Join(scope.WorkTree, ".gsd", ".current-feature"), 0o666))
	scope.Feature = ""
	if got, err := lock.ResolveFeature(scope, nil); got != "topic" || err != nil {
		t.Errorf("ResolveFeature = %q, %v", got, err)
	}
}

func TestFeatureFileMayBeASymlink(t *testing.T) {
	scope, _ := zergScope(t)
	scope.Feature = ""
	target := filepath.Join(t.TempDir(), "name")
	write(t, target, "linked\n")
	must(t, os.Symlink(target, filepath.Join(scope.WorkTree, ".gsd", ".current-feature")))
	if got, err := lock.ResolveFeature(scope, nil); got != "linked" || err != nil {
		t.Errorf("ResolveFeature = %q, %v", got, err)
	}
}
