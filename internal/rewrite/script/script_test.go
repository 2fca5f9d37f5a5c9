package script

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

func TestParseLines(t *testing.T) {
	for text, want := range map[string][]Line{
		"pick a the subject":                          {{Pick, "a", "the subject", 1}},
		"\n; no\n# no\nnoop\n p\ta":                   {{Pick, "a", "", 5}},
		"f -C a\nfixup -c b":                          {{Amend, "a", "", 1}, {AmendEdit, "b", "", 2}},
		"x make  test":                                {{Exec, "", "make  test", 1}},
		"merge -C a side # Merge":                     {{Merge, "a", "side # Merge", 1}},
		"#!/bin/sh\nexec cat \"$1\"\nexec cat \"$1\"": {{Exec, "", `cat "$1"`, 3}},
	} {
		if got, err := Parse(text, ";"); err != nil || !slices.Equal(got.Lines, want) {
			t.Errorf("Parse(%q) = %v, %v", text, got.Lines, err)
		}
	}
}

func TestParseRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"pick a\npikc b":        `line 2 of the script: unknown command "pikc"`,
		"pick":                  "needs an argument",
		"merge side":            "not make one",
		formatPrefix + "2":      "format that this version does not know",
		objectPrefix + "AAAA==": "damaged",
	} {
		if _, err := Parse(text, ""); !errors.Is(err, failure.Usage) || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q): %v", text, err)
		}
	}
}

func writeScript(t *testing.T, s Script) *File {
	f, err := os.CreateTemp(t.TempDir(), "it's a script")
	if err != nil {
		t.Fatal(err)
	}
	file, err := Write(f, s)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestShellCopiesCommandsAndRunsNone(t *testing.T) {
	file := writeScript(t, Script{Lines: []Line{
		{Verb: Comment, Rest: "a reason\nexec false"}, {Verb: Pick, Commit: "a", Rest: "$(false) '\nexec false"}, {Verb: Exec, Rest: "false"},
	}})
	todo := filepath.Join(t.TempDir(), "the todo")
	err := exec.Command(gittest.Need(t, "sh"), file.Path, todo).Run()
	if got, _ := os.ReadFile(todo); err != nil || strings.TrimSpace(string(got)) != "pick a $(false) ' exec false\nexec false" {
		t.Errorf("git would get %q (%v)", got, err)
	}
}

func TestFileIsPrivateAndPinned(t *testing.T) {
	file := writeScript(t, Script{Lines: []Line{{Verb: Pick, Commit: "a"}}})
	info, _ := os.Stat(file.Path)
	if info.Mode().Perm() != Mode && runtime.GOOS != "windows" {
		t.Errorf("the mode is %v", info.Mode())
	}
	if _, err := file.Read(); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(file.Path)
	for _, swapped := range []string{strings.Replace(string(text), "pick a", "drop a", 1), string(text) + "drop b\n"} {
		if err := errors.Join(os.WriteFile(file.Path, []byte(swapped), 0), os.Chtimes(file.Path, info.ModTime(), info.ModTime())); err != nil {
			t.Fatal(err)
		}
		if _, err := file.Read(); err == nil {
			t.Errorf("accepted a swap for:\n%s", swapped)
		}
	}
}
