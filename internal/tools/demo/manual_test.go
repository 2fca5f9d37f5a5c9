package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

const checkout = "../../.."

func TestMain(m *testing.M) {
	pressIfAsked()
	os.Exit(gittest.MainWithBinary(m))
}

func newPlayground(t *testing.T) *playground {
	t.Helper()
	p, err := openPlayground(checkout, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.close)
	return p
}

// mustRun runs lines of shell, and stops the test at the first that fails.
func mustRun(t *testing.T, p *playground, script string) {
	t.Helper()
	if out, err := p.command("set -ex\n" + script).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func readPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(checkout, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// code returns the text of a page's code blocks in one language.
func code(t *testing.T, page, language string) string {
	t.Helper()
	var found strings.Builder
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1) {
		found.WriteString(match[1])
	}
	if found.Len() == 0 {
		t.Fatalf("found no %s block", language)
	}
	return found.String()
}

func TestPictureIsCurrent(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the picture is drawn at a Unix terminal")
	}
	t.Parallel()
	drawn, err := picture(newPlayground(t))
	if err != nil || drawn != readPage(t, "docs/demo.svg") {
		t.Errorf("docs/demo.svg is not what the demo prints; run `make docs` (%v)\n%s", err, drawn)
	}
}

func TestDemoLandsABranchAndThenAStack(t *testing.T) {
	t.Parallel()
	p := newPlayground(t)
	mustRun(t, p, strings.Join(slices.Concat(proposal, review, stack), "\n"))
	wantAllLanded(t, p, 3)
	mustRun(t, p, `test "$(git branch --format='%(refname:short)')" = main; grep TIMEOUT feed/retry.py; test -f cli.py`)
}

func wantAllLanded(t *testing.T, p *playground, count int) {
	t.Helper()
	pulls := p.server.Pulls(repoName)
	if len(pulls) != count {
		t.Errorf("got %d pull requests, want %d", len(pulls), count)
	}
	for _, pull := range pulls {
		if pull.MergedTip == "" || pull.Base != "main" {
			t.Errorf("#%d has not landed in main", pull.Number)
		}
	}
}

// The git commands run in order. The make targets have tests of their own, so here make only has to know them.
func TestReadmeCommands(t *testing.T) {
	t.Parallel()
	p := newPlayground(t)
	meanwhile := map[string]string{
		"git zerg new export": `&& workday && echo docs/export.md >>README.md && git commit -am 'Link to the export'`,
		"git zerg review":     "&& colleague approve 1",
	}
	for line := range strings.Lines(code(t, readPage(t, "README.md"), "sh")) {
		line, _, _ = strings.Cut(line, "#")
		cmd := p.command(line + meanwhile[strings.TrimSpace(line)])
		if args, isMake := strings.CutPrefix(line, "make "); isMake {
			cmd = exec.Command(gittest.Need(t, "make"), append([]string{"-n", "-C", checkout}, strings.Fields(args)...)...)
		}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", line, err, out)
		}
	}
	wantAllLanded(t, p, 1)
}

// Each command prints what the tutorial shows, and fails only if that is an error.
func TestTutorial(t *testing.T) {
	t.Parallel()
	p := newPlayground(t)
	session := strings.TrimSpace(code(t, readPage(t, "docs/tutorial.md"), "console"))
	for _, step := range strings.Split("\n"+session, "\n$ ")[1:] {
		line, shown, _ := strings.Cut(step+"\n", "\n")
		out, err := p.command(line).CombinedOutput()
		fails := strings.Contains(shown, "error: ")
		if (err != nil) != fails || !outputPattern(shown).MatchString(p.asPublished(string(out))) {
			t.Fatalf("%s: %v; it prints:\n%s\nThe tutorial says:\n%s", line, err, out, shown)
		}
	}
	wantAllLanded(t, p, 2)
	mustRun(t, p, "grep export.md README.md; grep UTC README.md; grep TIMEOUT feed/retry.py")
}

// outputPattern lets a line of three dots stand for any lines.
func outputPattern(shown string) *regexp.Regexp {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(shown), `\.\.\.`+"\n", `(?:.*\n)+`) + "$")
}

func TestAgentLoop(t *testing.T) {
	t.Parallel()
	p := newPlayground(t)
	mustRun(t, p, "git zerg new feat/export; workday")
	_, section, _ := strings.Cut(readPage(t, "docs/agents.md"), "\n## Unattended\n")
	section, _, _ = strings.Cut(section, "\n## ")
	loop := code(t, section, "sh")
	for _, want := range []string{`"outcome":"created"`, `"outcome":"unchanged"`} {
		out, err := p.command(loop).Output()
		objects := strings.Split(strings.TrimSpace(string(out)), "\n")
		if err != nil || len(objects) != 3 || !strings.Contains(objects[2], want) {
			t.Fatalf("%v; want three objects, the last with %s:\n%s", err, want, out)
		}
	}
}

func TestManualLinks(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(filepath.Join(checkout, "*.md"))
	manual, _ := filepath.Glob(filepath.Join(checkout, "docs", "*.md"))
	links, local := 0, regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	for _, page := range append(pages, manual...) {
		name, _ := filepath.Rel(checkout, page)
		for _, link := range local.FindAllStringSubmatch(readPage(t, name), -1) {
			links++
			target := name
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(name), link[1])
			}
			if _, err := os.Stat(filepath.Join(checkout, target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", name, target)
			} else if link[2] != "" && !slices.Contains(anchors(readPage(t, target)), link[2]) {
				t.Errorf("%s links to #%s, which is no heading of %s", name, link[2], target)
			}
		}
	}
	if links == 0 {
		t.Error("found no link to check")
	}
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(page string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}
