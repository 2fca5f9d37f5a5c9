package markers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/text/linediff"
)

// lines reads words as lines. A sign such as < stands for its marker.
func lines(words string) linediff.Text {
	signs := strings.NewReplacer("<", "<<<<<<< topic", "|", "||||||| base", "=", "=======", ">", ">>>>>>> main")
	var data string
	for word := range strings.FieldsSeq(words) {
		data += signs.Replace(word) + "\n"
	}
	text, _ := linediff.Split([]byte(data))
	return text
}

func TestHunks(t *testing.T) {
	for _, c := range []struct{ name, marked, base, want string }{
		{"changed", "1 < a = b > 3", "1 2 3", "2: 2 / a / b"},
		{"two, moved down", "new 1 < a = b > 3 4 < c d = e > 6", "1 2 3 4 5 6", "3: 2 / a / b; 10: 5 / c d / e"},
		{"we removed it", "1 < = b > 3", "1 2 3", "2: 2 /  / b"},
		{"we changed less", "1 < a 3 = b > 4", "1 2 3 4", "2: 2 3 / a 3 / b"},
		{"both inserted", "1 < a = b > 2", "1 2", "2:  / a / b"},
		{"both added the file", "< a = b >", "", "1:  / a / b"},
		{"the markers show the base", "1 < a | x = b > 3", "1 2 3", "2: x / a / b"},
		{"an underline outside", "title = 1 < a = b >", "title = 1 2", "4: 2 / a / b"},
		{"half removed", "1 < a b 3", "1 2 3", ""},
	} {
		var got []string
		words := func(text linediff.Text) string { return strings.Join(strings.Fields(string(text.Bytes())), " ") }
		for _, h := range Hunks(lines(c.marked), lines(c.base)) {
			got = append(got, fmt.Sprintf("%d: %s / %s / %s", h.Line, words(h.Base), words(h.Ours), words(h.Theirs)))
		}
		if all := strings.Join(got, "; "); all != c.want {
			t.Errorf("%s: got %q, want %q", c.name, all, c.want)
		}
	}
}

func TestWhatIsLeft(t *testing.T) {
	marked := lines("1 < a = b > 3")
	for _, c := range []struct {
		name, edited string
		left         bool
	}{
		{"f.go", "1 a b 3", false},
		{"f.go", "1 a b > 3", true},
		{"f.go", "1 a = b 3", true},
		{"README", "title = 1 a b 3", false},
		{"README.md", "1 a = b 3", false},
		{"README.md", "1 < a = b 3", true},
	} {
		edited := lines(c.edited)
		if got := Count(edited) > 0 || KeepsSeparator(c.name, marked, edited); got != c.left {
			t.Errorf("%s as %q: markers left = %v", c.name, c.edited, got)
		}
	}
}

func FuzzHunks(f *testing.F) {
	f.Add("1 < a = b > 3 < = c >", "1 2 3 4")
	f.Fuzz(func(t *testing.T, marked, base string) {
		text := lines(marked)
		for _, h := range Hunks(text, lines(base)) {
			if size(text[h.Line-1], "<") == 0 {
				t.Errorf("line %d is no marker", h.Line)
			}
		}
	})
}
