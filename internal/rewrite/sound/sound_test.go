package sound

import (
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"github.com/git-zerg/git-zerg/internal/git/object"
	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// inline is a source in which a version's id is its text, with "|" for each end of a line.
type inline struct{}

func (inline) Text(e object.Entry) (linediff.Text, bool, error) {
	return lines(string(e.ID)), e.Exists(), nil
}
func (inline) Prefetch([]object.ID) error { return nil }

func lines(text string) linediff.Text {
	if text == "" {
		return nil
	}
	split, _ := linediff.Split([]byte(strings.ReplaceAll(text, "|", "\n") + "\n"))
	return split
}

func file(path, before, made, after string) File {
	entry := func(text string) object.Entry {
		if text == "" {
			return object.Entry{}
		}
		return object.Entry{Mode: filemode.Regular, ID: object.ID(text)}
	}
	return File{Path: path, Before: entry(before), Made: entry(made), After: entry(after)}
}

func early(path, before, after string) File { return file(path, before, after, after) }
func late(path, before, after string) File  { return file(path, before, before, after) }

func TestCheck(t *testing.T) {
	const cut, header = "have a block or a string cut in two", "package a|"
	for name, c := range map[string]struct {
		files []File
		want  string // a part of the flaw; "doubt: " marks one that is not sure
	}{
		"edits that are apart": {[]File{file("a.py", "a = 1|b = 2", "a = 3|b = 2", "a = 3|b = 4")}, ""},
		"half of a string":     {[]File{file("a.py", "a|b", `"""a|b`, `"""a|b"""`)}, cut},
		"half of a bracket":    {[]File{file("a.zig", "a|b", "f(a|b", "f(a|b)")}, cut},
		"half of a comment":    {[]File{file("a.c", "a;|b;", "/* a;|b;", "/* a;|b; */")}, cut},
		"a bracket in a string": {
			[]File{file("a.js", "a|b", "log('(')|b", "log('(')|log(')')")}, "",
		},
		"a try with no except": {[]File{file("a.py", "a|b", "try:|  a|b", "try:|  a|except:|  b")}, cut},
		"an else with no if":   {[]File{file("a.py", "a|b", "a|else:|  b", "if a:|  a|else:|  b")}, cut},
		"a stray indent":       {[]File{file("a.py", "a|b", "a|  b", "if a:|  b")}, cut},
		"a missing end":        {[]File{file("a.rb", "a|b", "if a|b", "if a|b|end")}, cut},
		"half of a fence":      {[]File{file("a.md", "a|b", "```|a|b", "```|a|b|```")}, cut},
		"a comma of JSON":      {[]File{file("a.json", "[|1|]", "[|1,|]", "[|1,|2|]")}, cut},
		"a tag of XML":         {[]File{file("a.xml", "<a/>|<b/>", "<a>|<b/>", "<a>|<b/></a>")}, cut},
		"an alias of YAML":     {[]File{file("a.yml", "a: 1|b: 2", "a: 1|b: *x", "a: &x 1|b: *x")}, cut},
		"the author's own fault": {
			[]File{file("a.py", "f(|a|b", "f(|c|b", "f()|c|d")}, "",
		},
		"a use before its import": {
			[]File{file("a.py", "x = 1", "x = os.sep", "import os|x = os.sep")}, "use os where it is not defined",
		},
		"an import goes before its use": {
			[]File{file("a.py", "import os|x = os.sep", "x = os.sep", "x = 1")}, "use os where",
		},
		"a name of another function": {
			[]File{file("a.py", "def f(n):|  n|def g():|  1", "def f(n):|  n|def g():|  n",
				"def f(n):|  n|def g(n):|  n")},
			"use n where",
		},
		"an import of Go before its use": {
			[]File{file("a.go", header+"var a = 1", header+`import "os"|var a = 1`,
				header+`import "os"|var a = os.Args`)},
			"declare os and not use it",
		},
		"a variable of Go before its use": {
			[]File{file("a.go", header+"func f() {|}", header+"func f() {|n := 1|}",
				header+"func f() {|n := 1|g(n)|}")},
			"declare n and not use it",
		},
		"half of a function of Go": {
			[]File{file("a.go", header+"func f() {|a()|}", header+"func f() {|if b {|a()|}",
				header+"func f() {|if b {|a()|}|}")}, cut,
		},
		"a function in a string of Go": {
			[]File{file("a.go", header+"var a = 1|var b = 1", header+"var a = `|func f() {|`|var b = 1",
				header+"var a = ``")}, "",
		},
		"a function of another file": {
			[]File{early("a.go", header+"var a = 1", header+"var a = count()"),
				late("b.go", "", header+"func count() int {}")},
			"a.go would use count before it is there",
		},
		"a module": {[]File{early("a.py", "1", "import config"), late("config.py", "", "1")}, "use config before"},
		"a function before its uses": {
			[]File{early("b.py", "1", "def count(): 1"), late("a.py", "1", "b.count()")}, "",
		},
		"a function goes before its uses": {
			[]File{early("b.py", "def count(): 1", "def total(): 1"), late("a.py", "b.count()", "b.total()")},
			"a.py would use count after it is gone",
		},
		"a call before its signature": {
			[]File{early("a.rs", "count()", "count(1)"), late("b.rs", "fn count() {}", "fn count(n: u8) {}")},
			"doubt: a.rs would use count before its declaration changes",
		},
		"a call before its field's signature": {
			[]File{early("a.go", header+"var a = s.f()", header+"var a = s.f(1)"),
				late("b.go", header+"type S struct {|f func() int|}", header+"type S struct {|f func(int) int|}")},
			"doubt: a.go would use f before its declaration changes",
		},
		"a name within a long comment": {
			[]File{early("a.js", "/*|a|b|*/", "/*|a|count()|*/"), late("b.js", "1", "function count() {}")}, "",
		},
		"a name after a long string": {
			[]File{early("a.js", "`|a|`|b", "`|a|`|count()"), late("b.js", "1", "function count() {}")},
			"use count before",
		},
		"a name in a comment that an earlier hunk opens": {
			[]File{early("a.js", "a|b|c|d", "/*|b|count()|*/"), late("b.js", "1", "function count() {}")}, "",
		},
		"a header": {
			[]File{early("a.c", "1", `#include "my-b.h"`), late("my-b.h", "", "1")}, "a.c would name my-b.h before",
		},
		"a header goes before its use": {
			[]File{early("my-b.h", "1", ""), late("a.c", `#include "my-b.h"`, "1")}, "a.c would name my-b.h after",
		},
		"an embedded file": {
			[]File{early("d/a.go", header, header+"//go:embed b c"), late("d/c", "", "1")}, "name d/c before",
		},
		"an embedded folder": {
			[]File{early("a.go", header, header+"//go:embed w*b"), late("web/c", "", "1")},
			"doubt: a.go would name web/c before",
		},
		"a path in a string": {
			[]File{early("d/a.py", "1", `open("../e/b.json")`), late("e/b.json", "", "1")},
			"doubt: d/a.py would name e/b.json before",
		},
		"a path in a comment": {[]File{early("a.py", "1", "# b.json"), late("b.json", "", "1")}, ""},
		"the end of a path":   {[]File{early("a.py", "1", `open("b.json")`), late("ab.json", "", "1")}, ""},
		"a name in a comment": {[]File{early("a.py", "1", "1 # count"), late("b.py", "1", "def count(): 1")}, ""},
		"another language":    {[]File{early("a.js", "1", "count()"), late("b.py", "1", "def count(): 1")}, ""},
	} {
		flaw, err := NewChecker(inline{}).Check(c.files)
		got := ""
		if flaw != nil {
			if got = flaw.String(); !flaw.Sure {
				got = "doubt: " + got
			}
		}
		if err != nil || !strings.Contains(got, c.want) || (got == "") != (c.want == "") ||
			strings.HasPrefix(got, "doubt") != strings.HasPrefix(c.want, "doubt") {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
}

func TestInert(t *testing.T) {
	for _, c := range []struct {
		path, removed, added string
		want                 bool
	}{
		{"a.go", "f() // tge", "f() // the", true},
		{"a.py", `f("tge")`, `f("the")`, true},
		{"a.py", "f(10)", "f(2)", true},
		{"a.py", "f1()", "f2()", false},
		{"a.md", "tge (", "the", true},
		{"a.go", `"os"`, `"io"`, false},
		{"a.py", `f(f"{a}")`, `f(f"{b}")`, false},
		{"a.py", "", `"""`, false},
		{"a.c", "", "*/", false},
		{"a.c", `#include "a.h"`, `#include "b.h"`, false},
		{"a.go", "//go:embed a", "//go:embed b", false},
		{"a.md", "", "```", false},
		{"a.json", `"a"`, `"b"`, false},
	} {
		if got := Inert(c.path, lines(c.removed), lines(c.added)); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestTakesBack(t *testing.T) {
	// The base has replaced "old" with "new". The commit replaces "a" with "mine".
	r := NewReplay(lines("a|new"), lines("a|mine|new"))
	r.Add(lines("a|old"), lines("mine|old"))
	for version, want := range map[string]bool{"mine|new": false, "mine|  new": false, "mine": true,
		"mine|new|old": true} {
		if got := r.TakesBack(lines(version)); got != want {
			t.Errorf("%s: got %t", version, got)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("def f(a):|  '''|x = {", "func (r) f(|import (|`", "} else {|fn|= =")
	f.Fuzz(func(t *testing.T, before, made, after string) {
		for _, path := range []string{"a.go", "a.py", "a.java", "a.ts", "a.rb", "a.yml", "a"} {
			Inert(path, lines(before), lines(made))
			checker := NewChecker(inline{})
			if _, err := checker.Check([]File{file(path, before, made, after)}); err != nil {
				t.Fatal(err)
			}
			if flaw, _ := checker.Check([]File{early(path, before, after)}); flaw != nil {
				t.Errorf("a tree that was written has the flaw %s", flaw)
			}
		}
	})
}
