package sanitize_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/sanitize"
)

const (
	same = "\x00" // the text is expected to stay as it is
	zwsp = "\u200b"
)

type escapeCase struct{ name, in, want string }

var authoredCases = []escapeCase{
	{"as typed", "don't: a < b && c -> d, Map<K,V>, https://example.com/?a=1&b=2", same},
	{"markdown", "# Why\n\n> [!NOTE]\n> cc @alice\n\n- [ ] [docs](docs/a_(b).md \"it's\") ![x](https://example.com/x.png)\n\n---\n", same},
	{"code", "`Vec<T>` and\n\n```html\n<script>\n```\n\n    <iframe>\n", same},
	{"code in a table", "| a | b |\n|---|---|\n| `Vec<T>` | `a\\|<b>` |", same},
	{"comments", "<!-- Say why -- use <kbd> or `x\n\nnot <script> -->\ntext <!-- inline <T> --> text", same},
	{"harmless HTML", "<details open><summary>More</summary>\n\n<img src=\"https://example.com/a.png\" width=20 alt='a'><BR><a href=\"\">x</a>\n\n</details>", same},
	{"tag over lines", "see <img\n  src=\"a.png\"\n  alt=\"a\"> here", same},
	{"links in brackets", "<https://example.com/?a&b> <a@example.com> [a](<https://example.com>)", same},
	{"definitions", "[a]: https://example.com\n[//]: # (comment)\n\n[^1]: note: this", same},
	{"code that GitHub may read as HTML", "[^1]: <pre>`&#x202e;`", "[^1]: <pre>&#96;&amp;#x202e;&#96;"},
	{"blanks to fill in", "![before]() ![after](#) [link]()", same},
	{"table with a border", "<table border=\"1\"><tr><td><abbr title=\"x\">a</abbr></td></tr></table>", same},
	{"generic", "Vec<T> and Vec<U> and Option<Summary>", "Vec&lt;T> and Vec&lt;U> and Option&lt;Summary>"},
	{"comparison", "if a<b then c>d", "if a&lt;b then c>d"},
	{"path type", "vector<std::string>", "vector&lt;std::string>"},
	{"script", "<script>alert(1)</script>", "&lt;script>alert(1)&lt;/script>"},
	{"script does not hide code", "<script> tags\n\n`Vec<T>`", "&lt;script> tags\n\n`Vec<T>`"},
	{"handler", "<img src=x onerror=alert(1)>", "&lt;img src=x onerror=alert(1)>"},
	{"script in a block", "<div>\n`<script>` <K,V onclick=x>\n</div>", "<div>\n`&lt;script>` &lt;K,V onclick=x>\n</div>"},
	{"script address", `<a href="java&#115;cript:x">y`, `&lt;a href="java&#115;cript:x">y`},
	{"script link", "[y](javascript:alert(1)) <javascript:x>", `[y]\(javascript:alert(1)) &lt;javascript:x>`},
	{"script definition", "[y]\n\n[y]:\n  JaVaScript&colon;x", "[y]\n\n[y]\\:\n  JaVaScript&colon;x"},
	{"open comment", "a\n\n<!-- b\n\nc", "a\n\n&lt;!-- b\n\nc"},
	{"comment that ends early", "<!-- a --!><script> -->", "&lt;!-- a --!>&lt;script> -->"},
	{"open fence", "~~~~go\nx", "~~~~go\nx\n~~~~"},
	{"open pre", "<pre>\nx\n", "<pre>\nx\n</pre>"},
	{"hidden characters", "a\x1b[31m\u202eb\r\nc\xff &#x202e;&#x9b;", "a[31mb\nc\ufffd &amp;#x202e;&amp;#x9b;"},
	{"stray backtick", "a ` b `<iframe>` c", "a ` b `&lt;iframe>&#96; c"},
	{"backtick in a URL", "www.example.com/`<iframe>`", "www.example.com/&#96;&lt;iframe>&#96;"},
	{"backticks over two cells", "a|b\n-|-\n`a|<iframe>`", "a|b\n-|-\n&#96;a|&lt;iframe>&#96;"},
	{"backslash in a URL", `www.example.com/\<iframe>`, "www.example.com/&lt;iframe>"},
	{"HTML to GitHub alone", "a|b\n-|-\n<b>\n`<iframe>`", "a|b\n-|-\n<b>\n&#96;&lt;iframe>&#96;"},
	{"only the gate sees it", "> <div\n> onclick=x>", "```\n> <div\n> onclick=x>\n```"},
}

var quotedCases = []escapeCase{
	{"operators", "HEAD~1 or HEAD~2, 2*n or **/*.go", `HEAD\~1 or HEAD\~2, 2\*n or \*\*/\*.go`},
	{"emphasis around names", "**.gitignore**, (*/api/users*) and **re**try", same},
	{"lone operators", "HEAD~1 and *.go", same},
	{"emphasis", "*so*, **very**. ~~not~~ in ~/a or ~/b, https://example.com/a~b*c", same},
	{"as typed", "don't: a < b && c, LRU<K,V>, https://example.com/?a=1&b=2\n#12 explains it", same},
	{"lists and code", "- one `Vec<T>`\n  1. two `@a\n     b<c>`\n\n```\n# @a <img>\n```\n\n\t@a <img>", same},
	{"addresses", "A <a@example.com>, pkg@v1.2, [docs](https://example.com/a)", same},
	{"HTML", "<b>x</b> <!-- y --> <img src=x>", "&lt;b>x&lt;/b> &lt;!-- y --> &lt;img src=x>"},
	{"image", "![x](https://example.com/x.png)", `!\[x](https://example.com/x.png)`},
	{"call", "fns[i](x)", `fns[i]\(x)`},
	{"mentions", `@a (@org/team) \@b &#64;c _@d_`, "@" + zwsp + "a (@" + zwsp + `org/team) \@` + zwsp + "b &amp;#64;c _@" + zwsp + "d_"},
	{"mention in a URL", "https://example.com/@a", "https://example.com/%40a"},
	{"headings", "# a\nb\n===\n\n---\n- ## c", "\\# a\nb\n\\===\n\n\\---\n- \\## c"},
	{"rule of bullets", "- - -", `\- - -`},
	{"definition", "see [1]\n\n[1]: https://example.com", "see [1]\n\n[1]\\: https://example.com"},
	{"dunder", "call __init__ in a__b", `call \_\_init__ in a__b`},
	{"open fence", "```\nx", "```\nx\n```"},
	{"too deep", strings.Repeat(">", 40) + " @a", "```\n" + strings.Repeat(">", 40) + " @a\n```"},
}

func check(t *testing.T, cases []escapeCase, escape func(string) string) {
	t.Helper()
	for _, c := range cases {
		if c.want == same {
			c.want = c.in
		}
		if got := escape(c.in); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

func body(t testing.TB, markdown string) sanitize.Body {
	t.Helper()
	b, err := sanitize.NewBody(markdown)
	if err != nil {
		t.Fatalf("NewBody(%q): %v", markdown, err)
	}
	return b
}

func TestNewBody(t *testing.T) {
	check(t, authoredCases, func(s string) string { return body(t, s).String() })
}

func TestQuoted(t *testing.T) { check(t, quotedCases, sanitize.Quoted) }

func TestInline(t *testing.T) {
	check(t, []escapeCase{
		{"as typed", "add `Vec<T>` & LRU<K,V>, -1.5 at most", same},
		{"lines", "a\n\n# b", "a # b"},
		{"list", "1. a", `1\. a`},
		{"bullet", "- a", `\- a`},
		{"task", "[x] done", `\[x] done`},
		{"quote", "> a", `\> a`},
		{"fence", "~~~ a", `\~~~ a`},
		{"last backslash", `C:\`, `C:\\`},
	}, sanitize.Inline)
}

func TestCodeInCell(t *testing.T) {
	check(t, []escapeCase{
		{"path", "a b/@c<d>", "`a b/@c<d>`"},
		{"backtick", "`a", "`` `a ``"},
		{"backticks", "``@a", "&#96;&#96;@" + zwsp + "a"},
		{"pipe", "a|b\nc", "`a\\|b c`"},
	}, func(s string) string { return sanitize.Cell(sanitize.Code(s)) })
}

func TestLimits(t *testing.T) {
	for text, cause := range map[string]string{
		strings.Repeat("a", sanitize.MaxText+1):                                  "the limit is 1048576",
		"a\n" + strings.Repeat("> - ", 100_000):                                  "line 2 of the text nests quotes or lists more than 32 deep",
		"a\n\n" + strings.Repeat("[a]\n", 100_000):                               "line 3 of the text starts a paragraph with more than 2000 brackets",
		"[a]: /" + strings.Repeat("a", 30_000) + strings.Repeat("\n\n[a]", 6000): "links come to more than 1048576 bytes",
	} {
		_, err := sanitize.NewBody(text)
		if !errors.Is(err, sanitize.ErrUsage) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want a usage error with %q", err, cause)
		}
	}
	body(t, strings.Repeat("> ", 32)+"a")
}

func TestCut(t *testing.T) {
	for _, c := range []struct {
		in    string
		limit int
		want  string
	}{
		{"fits", 4, "fits"},
		{"one two three four\n\nfive six", 22, "one two three four"},
		{"one two three `@four five` six", 23, "one two three"},
		{"```\none\ntwo\nthree\nfour\n```", 20, "```\none\ntwo\n```"},
		{"text\n\n<!-- a long comment -->", 20, "text"},
		{"日本語日本語", 10, "日本語"},
		{"word", 0, ""},
	} {
		head, rest := body(t, c.in).Cut(c.limit)
		if head.String() != c.want || !strings.HasSuffix(c.in, rest) || (rest == "") != (c.in == c.want) {
			t.Errorf("Cut(%q, %d) = %q, %q; want %q", c.in, c.limit, head, rest, c.want)
		}
	}
}

func TestJoinKeepsCodeOutOfAList(t *testing.T) {
	joined := sanitize.Join(body(t, "- item"), sanitize.Body{}, body(t, "    <iframe>"))
	if err := inert(goldmarkHTML(t, joined.String()), false); err != nil {
		t.Errorf("%q: %v", joined, err)
	}
}

func TestAfterStartsClean(t *testing.T) {
	for _, c := range []escapeCase{
		{"kept byte for byte", "<x-y> \u202e@a\r\n\r\n", "<x-y> \u202e@a\r\n\r\n`<T>`"},
		{"open fence", "```\r\n", "```\r\n```\n\n`<T>`"},
		{"open comment", "<!-- a\n", "<!-- a\n-->\n\n`<T>`"},
	} {
		if got := body(t, "`<T>`").After(c.in); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

// BenchmarkNewBody shows that time grows with size alone: MB/s stays level.
func BenchmarkNewBody(b *testing.B) {
	for name, unit := range map[string]string{
		"prose":     "Keep `Vec<T>` when a<b, see [docs](https://example.com).\n\n",
		"tags":      "<b><a x='",
		"comments":  "a <!-- ",
		"backticks": "\\``a\n",
		"brackets":  strings.Repeat("[a](\n", 1999) + "\n",
		"emphasis":  "*a_ <",
		"nesting":   strings.Repeat("- ", 32) + "<\n\n\n\n",
	} {
		for label, size := range map[string]int{"100kB": 100_000, "1MB": 1_000_000} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(name+"/"+label, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					body(b, text)
				}
			})
		}
	}
}
