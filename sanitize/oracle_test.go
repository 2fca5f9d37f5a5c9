package sanitize_test

import (
	"bytes"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
)

// This file judges rendered pages. It shares no code with what it judges.

// gfm links no bare e-mail address: goldmark would let one take in a backtick,
// where GitHub looks for them only after code spans.
var gfm = goldmark.New(goldmark.WithRendererOptions(goldhtml.WithUnsafe()), goldmark.WithExtensions(
	extension.Table, extension.Strikethrough, extension.TaskList,
	extension.NewLinkify(extension.WithLinkifyEmailRegexp(regexp.MustCompile(`^\x00`)))))

func goldmarkHTML(t testing.TB, markdown string) string {
	var page bytes.Buffer
	if err := gfm.Convert([]byte(markdown), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// cmarkHTML renders with the parser that GitHub uses.
func cmarkHTML(t testing.TB, markdown string) string {
	cmd := exec.Command("cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough", "-e", "tasklist", "-e", "footnotes")
	cmd.Stdin = strings.NewReader(markdown)
	page, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

var (
	dangerous   = regexp.MustCompile(`^(script|style|iframe|object|embed|form|svg|math|textarea|base|meta|link|t|k,v)$`)
	fromQuoted  = regexp.MustCompile(`^(p|br|blockquote|ul|ol|li|pre|code|em|strong|del|a|input|table|thead|tbody|tr|th|td)$`)
	scriptLink  = regexp.MustCompile(`(?i)^\s*(javascript|vbscript|data):`)
	liveMention = regexp.MustCompile(`(^|[^[:alnum:]])@[[:alnum:]]`)
)

// inert returns what is live in page that may not be.
func inert(page string, quoted bool) error {
	shielded := 0 // GitHub looks for no mentions in code and links
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); token.Type {
		case html.TextToken:
			if quoted && shielded == 0 && liveMention.MatchString(token.Data) {
				return fmt.Errorf("mention in %q", token.Data)
			}
			if strings.ContainsFunc(token.Data, isHidden) {
				return fmt.Errorf("hidden character in %q", token.Data)
			}
		case html.CommentToken, html.DoctypeToken:
			if quoted {
				return fmt.Errorf("comment %q", token.Data)
			}
		default:
			if dangerous.MatchString(token.Data) || quoted && !fromQuoted.MatchString(token.Data) {
				return fmt.Errorf("element %s", token)
			}
			for _, a := range token.Attr {
				if strings.HasPrefix(a.Key, "on") || (a.Key == "href" || a.Key == "src") && scriptLink.MatchString(a.Val) {
					return fmt.Errorf("attribute of %s", token)
				}
			}
			if token.Data == "code" || token.Data == "a" {
				shielded += map[html.TokenType]int{html.StartTagToken: 1, html.EndTagToken: -1}[token.Type]
			}
		}
	}
	return nil
}

func isHidden(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

// lostLetter returns the first letter of in that out does not have in order.
func lostLetter(in, out string) (rune, bool) {
	for _, r := range in {
		if !unicode.IsLetter(r) {
			continue
		}
		var found bool
		if _, out, found = strings.Cut(out, string(r)); !found {
			return r, true
		}
	}
	return 0, false
}
