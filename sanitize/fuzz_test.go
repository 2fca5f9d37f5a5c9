package sanitize_test

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
	"github.com/git-zerg/git-zerg/sanitize"
)

// pieces are what Markdown parsers disagree about, and what must not get through.
var pieces = []string{
	"\n", "\n", "\n", "\n", "\n\n", "\n\n", " ", " ", "  ", "    ", "\t", "word", "a", "> ", "- ", "1. ", "2) ", "-", "* ", "# ", "===", "---",
	"`", "`", "`", "``", "```", "~~~", "\\", "|", "\n-|-\n", "\n:-\n", "*", "_", "__", "!", "[", "]", "(", ")", "](", "]: ", "[a]", "[^1]", "[^1]: ", "[a]: ",
	"\"", "'", "<", ">", "/", ":", "&", ";", "www.example.com/", "https://example.com/", "a@example.com", "javascript:x", "&#64;", "&#x202e;", "&lt;",
	"@user", "@_", "@.", "@", "/close", "\n/close\n", "Fixing ", "implements: ", "#1", "issue ", "A-1, ", "AB-1 and ", "<!--", "-->", "--", "<?", "<![CDATA[", "<b>", "</b>", "<div>", "<div", "<pre>", "</pre>", "<img src=x", " onerror=x", "<a href=",
	"<script>", "</script>", "<iframe>", "<T>", "<K,V onclick=x>", "`<iframe> @user`", "![a](https://example.com)", "[a](javascript:x)", "\x1b", "\u202e", "\r", "\u00a0",
}

func hostile(random *rand.Rand) string {
	var text strings.Builder
	// A few pieces at a time meet each other in more ways than all of them would.
	some := []string{"\n", "`<iframe> @user`"}
	for range 3 + random.IntN(10) {
		some = append(some, pieces[random.IntN(len(pieces))])
	}
	for range 2 + random.IntN(30) {
		text.WriteString(some[random.IntN(len(some))])
	}
	return text.String()
}

func seed(f *testing.F) {
	for _, c := range append(authoredCases, quotedCases...) {
		f.Add(c.in)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		f.Add(hostile(random))
	}
}

type renderer func(testing.TB, string) string

// sentinel must come out as a paragraph of its own, whatever stands before it.
const sentinel = "the end"

func checkEscaped(t *testing.T, render renderer, in, out string, quoted bool) {
	t.Helper()
	page := render(t, out+"\n\n"+sentinel)
	if err := inert(page, quoted); err != nil {
		t.Errorf("%q gave %q: %v", in, out, err)
	}
	if !strings.Contains(page, "<p>"+sentinel+"</p>") {
		t.Errorf("%q gave %q, which leaves a block open", in, out)
	}
	if r, lost := lostLetter(in, out); lost {
		t.Errorf("%q gave %q, without its %q", in, out, r)
	}
	if again, err := sanitize.NewBody(out); err == nil && again.String() != out {
		t.Errorf("%q gave %q, which NewBody turns into %q", in, out, again)
	}
}

func checkAuthored(t *testing.T, render renderer, in string) {
	if b, err := sanitize.NewBody(in); err == nil {
		checkEscaped(t, render, in, b.String(), false)
	}
}

func checkQuoted(t *testing.T, render renderer, in string) {
	out := sanitize.Quoted(in)
	checkEscaped(t, render, in, out, true)
	if again := sanitize.Quoted(out); again != out {
		t.Errorf("%q gave %q, then %q", in, out, again)
	}
	checkEscaped(t, render, in, sanitize.GitLab.Quoted(in), true)
}

func checkInline(t *testing.T, render renderer, in string) {
	line, code := sanitize.Inline(in), sanitize.Code(in)
	out := "- " + line + "\n- " + code + "\n\n| a | b |\n|---|---|\n| " + sanitize.Cell(line) + " | kept |\n| " + sanitize.Cell(code) + " | kept |"
	page := render(t, out)
	if err := inert(page, true); err != nil || strings.Count(page, "<li>") != 2 || strings.Count(page, "<td>kept</td>\n</tr>") != 2 {
		t.Errorf("%q gave %q: %v\n%s", in, out, err, page)
	}
	if again := sanitize.Inline(line); again != line {
		t.Errorf("%q gave %q, then %q", in, line, again)
	}
}

func FuzzNewBody(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, in string) { checkAuthored(t, goldmarkHTML, in) })
}

func FuzzQuoted(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, in string) {
		checkQuoted(t, goldmarkHTML, in)
		checkInline(t, goldmarkHTML, in)
	})
}

// gitLabCloser is GitLab's default pattern, for the shortest kind of reference.
var gitLabCloser = regexp.MustCompile(`\b(?:[Cc]los(?:e[sd]?|ing)|[Ff]ix(?:e[sd]|ing)?|[Rr]esolv(?:e[sd]?|ing)|[Ii]mplement(?:s|ed|ing)?):? +(?:[A-Z][A-Z0-9_]+-\d+)*(?:issues? +)?#\d`)

// FuzzGitLab holds that commit text runs no quick action and closes no issue.
func FuzzGitLab(f *testing.F) {
	seed(f)
	f.Fuzz(func(t *testing.T, in string) {
		title := sanitize.NewTitle(sanitize.GitLab.Subject(in), "").String()
		quoted, inline := sanitize.GitLab.Quoted(in), sanitize.GitLab.Inline(in)
		for _, out := range []string{quoted, inline, sanitize.Code(in)} {
			if commands, _ := forgetest.QuickActions("Before.\n\n" + out + "\n\nAfter."); commands != nil {
				t.Errorf("%q gave %q, which runs %q", in, out, commands)
			}
		}
		for _, out := range []string{title, quoted, inline} {
			if gitLabCloser.MatchString(out) {
				t.Errorf("%q gave %q, which closes an issue", in, out)
			}
		}
		if sanitize.GitLab.Quoted(quoted) != quoted || sanitize.GitLab.Inline(inline) != inline {
			t.Errorf("%q gave %q and %q, which change when escaped again", in, quoted, inline)
		}
	})
}

// FuzzAgainstCmark holds the escapers, which parse with goldmark, to GitHub's parser.
func FuzzAgainstCmark(f *testing.F) {
	gittest.Need(f, "cmark-gfm")
	for n := range uint64(200) {
		f.Add(n)
	}
	f.Fuzz(func(t *testing.T, n uint64) {
		in := hostile(rand.New(rand.NewPCG(n, 2)))
		checkAuthored(t, cmarkHTML, in)
		checkQuoted(t, cmarkHTML, in)
		checkInline(t, cmarkHTML, in)
	})
}

func FuzzTitle(f *testing.F) {
	seed(f)
	f.Add(strings.Repeat("<a & b> ", 50))
	strict := bluemonday.StrictPolicy()
	f.Fuzz(func(t *testing.T, in string) {
		for _, mode := range []sanitize.TitleMode{sanitize.TitleReadable, sanitize.TitleHTML} {
			title := sanitize.NewTitle(in, mode)
			out := title.String()
			if utf8.RuneCountInString(out) > sanitize.MaxTitle || strings.ContainsAny(out, "\n\t") || strings.ContainsFunc(out, isHidden) {
				t.Errorf("%s: %q gave %q, which is not one clean line within the limit", mode, in, out)
			}
			if html.UnescapeString(strict.Sanitize(out)) != html.UnescapeString(out) {
				t.Errorf("%s: %q gave %q, which has markup", mode, in, out)
			}
			if _, lost := lostLetter(in, out); lost && !strings.HasSuffix(out, "…") {
				t.Errorf("%s: %q gave %q, which lost a word", mode, in, out)
			}
			if again := sanitize.NewTitle(out, mode); again != title {
				t.Errorf("%s: %q gave %q, and then %q", mode, in, out, again)
			}
		}
	})
}

var workflowCommand = regexp.MustCompile(`(?m)^[\s\p{Z}]*::|##\[`)

func FuzzTerminal(f *testing.F) {
	seed(f)
	f.Add("a\n \t:::error::x ###[group]\r::b\u0085\U000e0041")
	f.Fuzz(func(t *testing.T, in string) {
		encoded, _ := json.Marshal(in)
		out, safe := sanitize.Terminal(in), sanitize.JSON(encoded)
		for _, text := range []string{out, string(safe)} {
			if workflowCommand.MatchString(text) || strings.ContainsFunc(text, isHidden) || !utf8.ValidString(text) {
				t.Errorf("%q gave %q", in, text)
			}
		}
		if _, lost := lostLetter(in, out); lost || sanitize.Terminal(out) != out {
			t.Errorf("%q gave %q, then %q", in, out, sanitize.Terminal(out))
		}
		var before, after string
		if json.Unmarshal(encoded, &before) != nil || json.Unmarshal(safe, &after) != nil || before != after {
			t.Errorf("%s became %s", encoded, safe)
		}
	})
}
