package lock

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

func FuzzMarker(f *testing.F) {
	for _, seed := range []string{"1:1", "4242:1790000000.1234567", "7:1790000000.123456789\n", "1:nan", "1:1e999", "0:1", "1:-0", ":", ""} {
		f.Add(seed)
	}
	now := time.Unix(1_800_000_000, 0)
	f.Fuzz(func(t *testing.T, text string) {
		got, valid := parseStamp(text, now)
		if !valid {
			return
		}
		if got.pid < 1 || got.pid > 4194304 || got.time.Unix() < 0 || got.time.Sub(now) > 24*time.Hour {
			t.Fatalf("%q gave %+v, which is out of bounds", text, got)
		}
		if got.time.Unix() == 0 {
			return // under a microsecond, the time has rounded to zero
		}
		again, valid := parseStamp(formatStamp(got.pid, got.time), now)
		if !valid || !again.ours || again.pid != got.pid || again.time.Sub(got.time).Abs() > time.Millisecond {
			t.Fatalf("%q gave %+v, and after rewriting %+v", text, got, again)
		}
	})
}

// ZERG can write its marker between our look and our write.
func TestCreateNeverReplacesAMarker(t *testing.T) {
	m := &marker{path: filepath.Join(t.TempDir(), ".lock"), text: "ours"}
	if err := os.WriteFile(m.path, []byte("theirs"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, err := range []error{m.create(), writeNew(m.path, m.text)} {
		if got, _ := os.ReadFile(m.path); !errors.Is(err, fs.ErrExist) || string(got) != "theirs" {
			t.Errorf("got %v and marker %q", err, got)
		}
	}
}

// Inspect holds the guard for an instant, which must not look like a hold.
func TestLookingNeverLocksOthersOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		scope := Scope{CommonDir: t.TempDir(), Feature: "auth"}
		p, _ := locate(scope, nil)
		look, err := openGuard(t.Context(), p, os.O_CREATE)
		if err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(gateTimeout+time.Second, look.close)
		if _, err := Acquire(t.Context(), scope, Options{}); !errors.Is(err, ErrLocked) {
			t.Fatalf("behind a look that is stuck: %v", err)
		}
		l, err := Acquire(t.Context(), scope, Options{})
		if err != nil {
			t.Fatalf("behind a look that ends: %v", err)
		}
		l.Release()
	})
}
