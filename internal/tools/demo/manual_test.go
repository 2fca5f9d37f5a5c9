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
	mergeIfAsked()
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

func TestDemoEndsOnAStackWhoseBottomHasLanded(t *testing.T) {
	t.Parallel()
	p := newPlayground(t)
	mustRun(t, p, strings.Join(slices.Concat([]string{baseMoves}, day, stack), "\n"))
	pulls := p.server.Pulls(repoName)
	if len(pulls) != 3 {
		t.Fatalf("got %d pull requests, want 3", len(pulls))
	}
	top, bottom, middle := pulls[0], pulls[1], pulls[2]
	if bottom.MergedTip == "" || middle.Closed || middle.Base != "main" || top.Closed || top.Base != middle.Head {
		t.Errorf("the pull requests are %+v", pulls)
	}
}

// The git commands run in order. The make targets have tests of their own, so here make only has to know them.
func TestReadmeCommands(t *testing.T) {
	t.Parallel()
	p := newPlayground(t)
	for line := range strings.Lines(code(t, readPage(t, "README.md"), "sh")) {
		line, _, _ = strings.Cut(line, "#")
		cmd := p.command(line)
		if args, isMake := strings.CutPrefix(line, "make "); isMake {
			cmd = exec.Command(gittest.Need(t, "make"), append([]string{"-n", "-C", checkout}, strings.Fields(args)...)...)
		}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", line, err, out)
		}
	}
}

// Each command prints what the tutorial shows, and fails only if that is an error.
func TestTutorial(t *testing.T) {
	t.Parallel()
	p := newPlayground(t)
	for _, step := range strings.Split("\n"+strings.TrimSpace(code(t, readPage(t, "docs/tutorial.md"), "console")), "\n$ ")[1:] {
		line, shown, _ := strings.Cut(step+"\n", "\n")
		out, err := p.command(line).CombinedOutput()
		if (err != nil) != strings.Contains(shown, "error: ") || !outputPattern(shown).MatchString(p.asPublished(string(out))) {
			t.Fatalf("%s: %v; it prints:\n%s\nThe tutorial says:\n%s", line, err, out, shown)
		}
	}
	for _, pull := range p.server.Pulls(repoName) {
		if pull.MergedTip == "" {
			t.Errorf("#%d is not merged", pull.Number)
		}
	}
	mustRun(t, p, "grep exported README.md; grep UTC README.md; grep TIMEOUT feed/retry.py")
}

// outputPattern lets a line of three dots stand for any lines.
func outputPattern(shown string) *regexp.Regexp {
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(shown), `\.\.\.`+"\n", `(?:.*\n)+`) + "$")
}

func TestAgentLoop(t *testing.T) {
	t.Parallel()
	p := newPlayground(t)
	loop := code(t, readPage(t, "docs/agents.md"), "sh")
	for _, want := range []string{`"outcome":"created"`, `"outcome":"unchanged"`} {
		out, err := p.command(loop).Output()
		objects := strings.Split(strings.TrimSpace(string(out)), "\n")
		if err != nil || len(objects) != 3 || !strings.Contains(objects[2], want) {
			t.Fatalf("%v; want three objects, the last with %s:\n%s", err, want, out)
		}
	}
}

// Every recipe starts on a tidy branch of three commits with a pull request.
var recipes = map[string]struct{ before, check string }{
	"Catch up with the base": {
		before: baseMoves,
		check:  `grep UTC README.md; test $(git rev-list --count origin/main..) = 3`,
	},
	"My colleague pushed to my branch": {
		before: `colleague push feat/export NEWS 'Export.' 'Add the news'; git zerg rewrite squash --all`,
		check:  `test -f NEWS; test $(git rev-list --count main..origin/feat/export) = 2`,
	},
	"Change an old commit": {
		before: `echo new >export/__init__.py; git add export`,
		check:  `git show HEAD~2:export/__init__.py; test "$(git log -1 --format=%s HEAD~2)" = 'feat: export tide tables'`,
	},
	"Remove a secret": {
		before: `echo KEY=1 >.env; echo more >>NEWS; git add .env NEWS; git commit -m 'Add the news'; git zerg pr`,
		check:  `test -f .env; git show HEAD:NEWS; test -z "$(git log --all --oneline -- .env)"`,
	},
	"Make the branch one commit": {
		check: `test "$(git log --format=%s main..)" = 'feat: export tide tables'; git diff --quiet @{u}`,
	},
	"Split a large pull request": {
		check: `git zerg stack | grep '1 commit.*#2'; git zerg stack | grep '2 commits.*#1'`,
	},
	"Mend a lower branch of a stack": {
		before: `git zerg stack split HEAD~2; git zerg pr --stack; git switch feat/write-tide-tables-as-csv
			echo mended >>export/csv.py; git commit -a --amend --no-edit`,
		check: `git show origin/feat/export:export/csv.py | grep mended; test $(git rev-list --count main..origin/feat/export) = 3`,
	},
	"Ask for another review": {
		before: `echo 'TIMEOUT = 10' >>feed/retry.py; git commit -am 'address review'`,
		check:  `git show origin/feat/export~1:feed/retry.py | grep TIMEOUT; test $(git rev-list --count main..) = 3`,
	},
}

func TestRecipes(t *testing.T) {
	t.Parallel()
	sections := strings.Split(readPage(t, "docs/recipes.md"), "\n## ")[1:]
	if len(sections) != len(recipes) {
		t.Errorf("the page has %d recipes, and the test %d", len(sections), len(recipes))
	}
	for _, section := range sections {
		wish, _, _ := strings.Cut(section, "\n")
		t.Run(wish, func(t *testing.T) {
			t.Parallel()
			recipe, known := recipes[wish]
			if !known {
				t.Fatal("this recipe has no check")
			}
			mustRun(t, newPlayground(t), strings.Join([]string{"git zerg sync --tidy; git zerg pr", recipe.before, code(t, section, "sh"), recipe.check}, "\n"))
		})
	}
}

func TestManualLinks(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob(filepath.Join(checkout, "*.md"))
	manual, _ := filepath.Glob(filepath.Join(checkout, "docs", "*.md"))
	links := 0
	for _, page := range append(pages, manual...) {
		name, _ := filepath.Rel(checkout, page)
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(readPage(t, name), -1) {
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
