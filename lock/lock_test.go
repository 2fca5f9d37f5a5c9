package lock_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/git-zerg/git-zerg/lock"
)

func TestMarkerFormat(t *testing.T) {
	scope, marker := zergScope(t)
	l := acquire(t, scope)
	format := regexp.MustCompile(fmt.Sprintf(`\A%d:\d{10}\.\d{9}\z`, os.Getpid()))
	if text := read(t, marker); !format.MatchString(text) {
		t.Errorf("marker is %q", text)
	}
	must(t, l.Release())
	if left, err := os.ReadDir(filepath.Dir(marker)); err != nil || len(left) != 0 {
		t.Errorf("left in the feature's folder: %v, %v", left, err)
	}
	wantLocked(t, l.Check())
}

func TestNoStrayFiles(t *testing.T) {
	scope := scopeAt(t.TempDir(), "")
	gsd := filepath.Join(scope.WorkTree, ".gsd")
	_, err := lock.Inspect(t.Context(), scope, nil)
	must(t, err)
	wantAbsent(t, scope.CommonDir)

	l := acquire(t, scope)
	read(t, filepath.Join(scope.CommonDir, "zerg", "locks", "topic.lock"))
	wantAbsent(t, gsd)
	must(t, l.Release())

	must(t, os.Mkdir(gsd, 0o777))
	l = acquire(t, scope)
	read(t, filepath.Join(gsd, "specs", "topic", ".lock"))
	must(t, l.Release())
	wantAbsent(t, filepath.Join(gsd, "specs", "topic"))
}

func TestExistingMarker(t *testing.T) {
	now := time.Now().Unix()
	for _, tc := range []struct {
		name, text string
		fileAge    time.Duration
		want       lock.State
	}{
		{"fresh", zergStamp(0), 0, lock.Foreign},
		{"nearly two hours", zergStamp(119 * time.Minute), 0, lock.Foreign},
		{"whole seconds and CRLF", fmt.Sprintf("1:%d\r\n", now), 0, lock.Foreign},
		{"largest pid", fmt.Sprintf("4194304:%d", now), 0, lock.Foreign},
		{"clock ahead", zergStamp(-23 * time.Hour), 0, lock.Foreign},
		{"being written", "", 0, lock.Foreign},
		{"over two hours", zergStamp(121 * time.Minute), 0, lock.Stale},
		{"ours, with a live pid", fmt.Sprintf("%d:%d.123456789", os.Getpid(), now), 0, lock.Stale},
		{"long empty", "", time.Minute, lock.Corrupt},
		{"empty and from the future", "", -time.Hour, lock.Corrupt},
		{"secret text", "hunter2", 0, lock.Corrupt},
		{"pid 0", fmt.Sprintf("0:%d", now), 0, lock.Corrupt},
		{"negative pid", fmt.Sprintf("-1:%d", now), 0, lock.Corrupt},
		{"pid too large", fmt.Sprintf("4194305:%d", now), 0, lock.Corrupt},
		{"three fields", fmt.Sprintf("1:%d:1", now), 0, lock.Corrupt},
		{"time 0", "1:0", 0, lock.Corrupt},
		{"nan", "1:nan", 0, lock.Corrupt},
		{"inf", "1:inf", 0, lock.Corrupt},
		{"over a day ahead", zergStamp(-25 * time.Hour), 0, lock.Corrupt},
		{"huge", zergStamp(0) + strings.Repeat("0", 1<<20), 0, lock.Corrupt},
	} {
		t.Run(tc.name, func(t *testing.T) {
			scope, marker := zergScope(t)
			write(t, marker, tc.text)
			backdate(t, marker, tc.fileAge)
			status, err := lock.Inspect(t.Context(), scope, nil)
			if err != nil || status.State != tc.want || status.Locked != (tc.want == lock.Foreign) {
				t.Fatalf("Inspect = %+v, %v; want %s", status, err, tc.want)
			}
			said := status.String()
			l, err := lock.Acquire(t.Context(), scope, lock.Options{Warn: func(s string) { said += s }})
			if strings.Contains(said, "hunter2") {
				t.Errorf("a message repeats the file: %s", said)
			}
			if status.Locked {
				wantLocked(t, err)
				if read(t, marker) != tc.text {
					t.Error("a refusal changed the marker")
				}
				return
			}
			must(t, err)
			must(t, l.Check())
			must(t, l.Release())
			wantAbsent(t, marker)
		})
	}
}

func TestReleaseRemovesOnlyItsOwnMarker(t *testing.T) {
	for text, kept := range map[string]bool{zergStamp(0): true, zergStamp(3 * time.Hour): true, "": true, "junk": false} {
		scope, marker := zergScope(t)
		l := acquire(t, scope)
		write(t, marker, text)
		wantLocked(t, l.Check())
		must(t, l.Release())
		if !kept {
			wantAbsent(t, marker)
		} else if got := read(t, marker); got != text {
			t.Errorf("marker %q became %q", text, got)
		}
	}
}

func TestLockSpansWorkTrees(t *testing.T) {
	scope, marker := zergScope(t)
	l := acquire(t, scope)
	runtime.GC()
	scope.WorkTree = t.TempDir()
	_ = refused(t, scope)

	joined, err := lock.Acquire(l.Context(t.Context()), scope, lock.Options{})
	must(t, err)
	must(t, joined.Check())
	must(t, os.Remove(marker))
	wantLocked(t, joined.Check())
	wantLocked(t, l.Check())
}

func TestLongHoldStaysFresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		scope, marker := zergScope(t)
		l := acquire(t, scope)
		time.Sleep(3*time.Hour + time.Second)
		var pid, seconds int64
		_, err := fmt.Sscanf(read(t, marker), "%d:%d", &pid, &seconds)
		if age := time.Since(time.Unix(seconds, 0)); err != nil || age > 2*time.Minute {
			t.Errorf("the marker is %v old (%v)", age, err)
		}
		must(t, l.Check())

		theirs := zergStamp(0)
		write(t, marker, theirs)
		time.Sleep(time.Hour)
		if read(t, marker) != theirs {
			t.Error("a refresh overwrote someone else's marker")
		}
	})
}

func TestWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		scope, _ := zergScope(t)
		first := acquire(t, scope)
		time.AfterFunc(10*time.Second, func() { first.Release() })

		_, err := lock.Acquire(t.Context(), scope, lock.Options{Wait: 3 * time.Second})
		wantLocked(t, err)

		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		if _, err := lock.Acquire(ctx, scope, lock.Options{Wait: time.Hour}); !errors.Is(err, context.Canceled) {
			t.Fatalf("a cancelled wait gave %v", err)
		}

		warnings := 0
		second, err := lock.Acquire(t.Context(), scope, lock.Options{Wait: time.Minute, Warn: func(string) { warnings++ }})
		must(t, err)
		must(t, second.Release())
		if warnings != 1 {
			t.Errorf("said %d times that it was waiting", warnings)
		}
	})
}

func TestBreak(t *testing.T) {
	scope, marker := zergScope(t)
	l := acquire(t, scope)
	_, err := lock.Break(t.Context(), scope, nil)
	wantLocked(t, err)
	must(t, l.Check())
	must(t, l.Release())

	write(t, marker, zergStamp(0))
	for _, want := range []lock.State{lock.Foreign, lock.Free} {
		if found, err := lock.Break(t.Context(), scope, nil); err != nil || found.State != want {
			t.Fatalf("Break = %+v, %v; want %s", found, err, want)
		}
		wantAbsent(t, marker)
	}
}

func TestUnreadableMarkerCountsForTwoHours(t *testing.T) {
	scope, marker := zergScope(t)
	must(t, os.Mkdir(marker, 0o777))
	if err := refused(t, scope); !strings.Contains(err.Error(), "cannot be read: it is not a regular file") {
		t.Errorf("the refusal does not give the cause: %v", err)
	}
	backdate(t, marker, 3*time.Hour)
	must(t, acquire(t, scope).Check())
}

func BenchmarkAcquireCheckRelease(b *testing.B) {
	scope := scopeAt(b.TempDir(), "")
	for b.Loop() {
		l, err := lock.Acquire(b.Context(), scope, lock.Options{})
		if err != nil || l.Check() != nil || l.Release() != nil {
			b.Fatal(err)
		}
	}
}
