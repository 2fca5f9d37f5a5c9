package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

const checkout = "../../.."

func TestMain(m *testing.M) { os.Exit(gittest.MainWithBinary(m)) }

func blocks(t *testing.T, language string) []string {
	t.Helper()
	readme, err := os.ReadFile(filepath.Join(checkout, "README.md"))
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(readme), -1) {
		found = append(found, match[1])
	}
	if len(found) == 0 {
		t.Fatalf("the README has no %s block", language)
	}
	return found
}

func demoShell(t *testing.T) (shell func(string) *exec.Cmd, url string) {
	t.Helper()
	server := forgetest.Start()
	t.Cleanup(server.Close)
	shell, err := setUp(checkout, t.TempDir(), server)
	if err != nil {
		t.Fatal(err)
	}
	return shell, server.URL
}

func TestReadmeSampleOutput(t *testing.T) {
	t.Parallel()
	shell, url := demoShell(t)
	for _, session := range strings.Split("\n"+strings.Join(blocks(t, "console"), ""), "\n$ ")[1:] {
		line, want, _ := strings.Cut(session, "\n")
		out, err := shell(line).Output()
		got := strings.ReplaceAll(string(out), url, "https://github.com")
		if err != nil || strings.TrimSpace(got) != strings.TrimSpace(want) {
			t.Errorf("%s: %v; it prints:\n%s\nThe README says:\n%s", line, err, got, want)
		}
	}
}

// Each git command runs on a fresh messy branch. The make targets have tests of
// their own, so here make only has to know them.
func TestReadmeCommands(t *testing.T) {
	t.Parallel()
	for line := range strings.Lines(strings.Join(blocks(t, "sh"), "")) {
		line, _, _ = strings.Cut(line, "#")
		t.Run(strings.TrimSpace(line), func(t *testing.T) {
			t.Parallel()
			var cmd *exec.Cmd
			if args, isMake := strings.CutPrefix(line, "make "); isMake {
				cmd = exec.Command(gittest.Need(t, "make"), append([]string{"-n", "-C", checkout}, strings.Fields(args)...)...)
			} else {
				shell, _ := demoShell(t)
				cmd = shell(line)
			}
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

func TestManualLinks(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(filepath.Join(checkout, "*.md"))
	manual, _ := filepath.Glob(filepath.Join(checkout, "docs", "*.md"))
	links := 0
	for _, page := range append(pages, manual...) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]+)?\)`).FindAllStringSubmatch(string(text), -1) {
			links++
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, link[1])
			}
		}
	}
	if links == 0 {
		t.Error("found no link to check")
	}
}
