package textfile_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"\xef\xbb\xbfa\r\nb\r", "\xff\xfea\x00\r\x00\n\x00", "\x00a\xd8\x00", "caf\xe9"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := textfile.Decode(data)
		if err != nil {
			return
		}
		if again, err := textfile.Decode([]byte(text)); err != nil || again != text || !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
			t.Fatalf("got %q, and from that %q (%v)", text, again, err)
		}
	})
}
