package lock_test

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/git-zerg/git-zerg/lock"
)

func TestFeaturePrecedence(t *testing.T) {
	scope := scopeAt(t.TempDir(), "")
	want := func(name string) {
		t.Helper()
		if got, err := lock.ResolveFeature(scope, func(s string) { t.Error(s) }); got != name || err != nil {
			t.Errorf("ResolveFeature = %q, %v; want %q", got, err, name)
		}
	}
	scope.Branch = ""
	if _, err := lock.ResolveFeature(scope, nil); !errors.Is(err, lock.ErrUsage) {
		t.Errorf("a detached HEAD gave %v", err)
	}
	scope.Branch = "fix/login"
	t.Setenv("ZERG_FEATURE", "")
	want("fix%2Flogin")
	for name, age := range map[string]time.Duration{"a-old.json": 3, "auth.json": 2, "z-old.json": 3, "auth.json.bak": 1, "..json": 1} {
		path := filepath.Join(scope.WorkTree, ".zerg", "state", name)
		write(t, path, "{}")
		backdate(t, path, age*time.Hour)
	}
	want("auth")
	write(t, filepath.Join(scope.WorkTree, ".gsd", ".current-feature"), "from-file")
	want("from-file")
	t.Setenv("ZERG_FEATURE", "from-env")
	want("from-env")
	scope.Feature = "from-flag"
	want("from-flag")
}

func TestFeatureFileAsPeopleSaveIt(t *testing.T) {
	for _, tc := range []struct{ name, text, want, says string }{
		{"no final newline", "auth", "auth", ""},
		{"CRLF and blank lines", "\r\n auth \r\n\r\n", "auth", ""},
		{"BOM", "\ufeffauth\n", "auth", ""},
		{"PowerShell", "\xff\xfea\x00u\x00t\x00h\x00\r\x00\n\x00", "auth", ""},
		{"UTF-16 big-endian", "\xfe\xff\x00a\x00u\x00t\x00h", "auth", ""},
		{"non-Latin", "認証\n", "認証", ""},
		{"blank", " \n", "topic", ""},
		{"Latin-1", "secret\xe9", "topic", "UTF-8"},
		{"UTF-16 with no mark", "a\x00u\x00t\x00h\x00", "topic", "byte order mark"},
		{"huge", strings.Repeat("secret", 1<<16), "topic", "too large"},
		{"two names", "secret\nother\n", "", "more than one line"},
		{"a path", "../secret", "", "slash"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			scope := scopeAt(t.TempDir(), "")
			write(t, filepath.Join(scope.WorkTree, ".gsd", ".current-feature"), tc.text)
			var said string
			got, err := lock.ResolveFeature(scope, func(s string) { said = s })
			if got != tc.want || errors.Is(err, lock.ErrUsage) != (tc.want == "") {
				t.Fatalf("ResolveFeature = %q, %v; want %q", got, err, tc.want)
			}
			if err != nil {
				said = err.Error()
			}
			if !strings.Contains(said, tc.says) || (said == "") != (tc.says == "") || strings.Contains(said, "secret") {
				t.Errorf("said %q, want %q and none of the contents", said, tc.says)
			}
		})
	}
}

func TestEveryEntryPointRefusesABadName(t *testing.T) {
	if err := lock.ValidateFeature(""); !errors.Is(err, lock.ErrUsage) {
		t.Errorf("an empty name gave %v", err)
	}
	for _, name := range []string{"a/b", `a\b`, "..", "../up", "a..b", ".", "a\x1b[2J", "a\u202eb", "\xff", strings.Repeat("x", 201)} {
		for _, source := range []string{"flag", "environment"} {
			if source == "environment" && runtime.GOOS == "windows" && !utf8.ValidString(name) {
				continue // the environment is UTF-16 there
			}
			scope := scopeAt(t.TempDir(), name)
			t.Setenv("ZERG_FEATURE", "")
			if source == "environment" {
				scope.Feature = ""
				t.Setenv("ZERG_FEATURE", name)
			}
			_, resolveErr := lock.ResolveFeature(scope, nil)
			_, acquireErr := lock.Acquire(t.Context(), scope, lock.Options{})
			_, inspectErr := lock.Inspect(t.Context(), scope, nil)
			_, breakErr := lock.Break(t.Context(), scope, nil)
			for i, err := range []error{lock.ValidateFeature(name), resolveErr, acquireErr, inspectErr, breakErr} {
				if !errors.Is(err, lock.ErrUsage) {
					t.Errorf("%q from the %s, entry point %d: %v", name, source, i, err)
				}
			}
			if made, _ := os.ReadDir(scope.WorkTree); len(made) != 0 {
				t.Errorf("%q made %v", name, made)
			}
		}
	}
}

func TestSimilarBranchesHaveSeparateLocks(t *testing.T) {
	scope := scopeAt(t.TempDir(), "")
	long := strings.Repeat("長/", 100)
	for _, scope.Branch = range []string{"a/b", "a-b", "a_b", "a%2Fb", "a", "a.guard", "a.gate", "-a", `"#<🙂>|`, long + "1", long + "2"} {
		acquire(t, scope)
	}
}

func FuzzBranchName(f *testing.F) {
	for _, seed := range []string{"fix/login", "100%", "..", ".", " ", "a\\b", "\xff", "a~b", strings.Repeat("é.", 99)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, branch string) {
		if branch == "" {
			return
		}
		name, err := lock.ResolveFeature(lock.Scope{Branch: branch}, nil)
		must(t, err)
		must(t, lock.ValidateFeature(name))
		// What can be decoded cannot collide. A name with "~" ends in a digest.
		if back, _ := url.PathUnescape(name); back != branch && !strings.Contains(name, "~") {
			t.Errorf("%q became %q, which decodes to %q", branch, name, back)
		}
	})
}
