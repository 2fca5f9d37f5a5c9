package codeowners_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/pr/codeowners"
)

func TestPatterns(t *testing.T) {
	for _, c := range []struct{ pattern, owned, others string }{
		{"*", "a,a/b/c,.x", ""},
		{"*.js", "a.js,b/c.js", "a.json,a.JS"},
		{"/build/logs/", "build/logs/a,build/logs/a/b", "build/logs,x/build/logs/a"},
		{"docs/*", "docs/a.md", "docs/b/c.md,x/docs/a.md"},
		{"apps/", "apps/a,x/apps/b/c", "apps,myapps/a"},
		{"/README.md", "README.md", "a/README.md"},
		{"a/b", "a/b,a/b/c", "x/a/b,a/bc"},
		{"**/logs", "logs/a,x/y/logs/a,x/logs", "xlogs/a"},
		{"a/**/b", "a/b,a/x/y/b/c", "a/x"},
		{"a/**", "a/b,a/b/c", "a"},
		{"a?c", "abc,aéc", "ac,a/c"},
		{"/app/[id]/", "app/[id]/page.tsx", "app/i/page.tsx"},
		{`my\ docs/日本#語`, "my docs/日本#語", "my"},
	} {
		f := parseGlobs(c.pattern + " @a")
		for paths, want := range map[string]bool{c.owned: true, c.others: false} {
			for path := range strings.SplitSeq(paths, ",") {
				if got := f.Owners(path) != nil; path != "" && got != want {
					t.Errorf("%s matches %s: %v", c.pattern, path, got)
				}
			}
		}
	}
}

const sample = `# comment
*       @all
*.go    @org/go a+b@example.engineering  # and why
/vendor/
!x.go   @negated
\#x     @escaped
/       @root
*.go    no-at-sign

docs/   @Writer
*.md    @writer`

func TestFile(t *testing.T) {
	f := parseGlobs(sample)
	if want := []int{5, 6, 7, 8}; !slices.Equal(f.Skipped, want) {
		t.Errorf("skipped %v, want %v", f.Skipped, want)
	}
	got := f.OwnersOfAll([]string{"x.go", "vendor/y.go", "docs/a.txt", "b.md"})
	if want := []string{"@Writer", "@org/go", "a+b@example.engineering"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample, "docs/a.go")
	f.Add(strings.Repeat("**/a*a*/", 30)+`b\ @a`, strings.Repeat("aaaa/", 60))
	f.Fuzz(func(t *testing.T, text, path string) {
		for _, owner := range parseGlobs(text).Owners(path) {
			if !strings.Contains(text, owner) || strings.Count(owner, "@") != 1 {
				t.Errorf("%q is no owner in %q", owner, text)
			}
		}
		if got := parseGlobs(text + "\n* @last").Owners(path); !slices.Equal(got, []string{"@last"}) {
			t.Errorf("after %q, the last line gave %q", text, got)
		}
	})
}

func parseGlobs(text string) codeowners.File { return codeowners.Parse(text, forge.OwnerGlobs) }

func checkOwners(t *testing.T, f codeowners.File, skipped []int, want map[string]string) {
	t.Helper()
	for path, owners := range want {
		if got := strings.Join(f.Owners(path), " "); got != owners {
			t.Errorf("%s is owned by %q, want %q", path, got, owners)
		}
	}
	if !slices.Equal(f.Skipped, skipped) {
		t.Errorf("skipped lines %v, want %v", f.Skipped, skipped)
	}
}

func TestSections(t *testing.T) {
	f := codeowners.Parse(`* @all
\#notes @ann not-an-owner
[Docs][2] @acme/web/writers
docs/
!/docs/generated/
README.md @bob
^[Database]
db/schema.sql @@maintainer
[DOCS]
/docs/api/ @carol
!
`, forge.OwnerSections)
	checkOwners(t, f, []int{11}, map[string]string{
		"main.go": "@all", "#notes": "@ann", "docs/a.md": "@all @acme/web/writers", "docs/README.md": "@all @bob",
		"docs/generated/README.md": "@all", "docs/api/a.md": "@all @carol", "shop/db/schema.sql": "@all @@maintainer",
	})
}

func TestRegularExpressions(t *testing.T) {
	f := codeowners.Parse(`.*\\.go @ann @acme/core # why
!docs/.* bob
docs/(a|b)\\.md @carol @Ann
(.js @dan
nobody
`, forge.OwnerRegexps)
	checkOwners(t, f, []int{4, 5}, map[string]string{
		"x/a.go": "@ann @acme/core @bob", "cargo": "@bob", "docs/a.md": "@carol @Ann", "docs/a.mdx": "", "docs/c.md": "",
	})
}
