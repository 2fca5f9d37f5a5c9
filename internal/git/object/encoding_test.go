package object_test

import (
	"slices"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git/object"
)

func TestEncodedCommitsStayReadable(t *testing.T) {
	type stored struct{ encoding, author, message string }
	for name, c := range map[string]struct {
		old             stored
		text            string // what old reads as
		more, committer string
		want            stored
	}{
		"the encoding holds the text":  {stored{"ISO-8859-1", "Ren\xe9", "caf\xe9"}, "café", " é", "C", stored{"ISO-8859-1", "Ren\xe9", "caf\xe9 \xe9"}},
		"it cannot hold the text":      {stored{"ISO-8859-1", "Ren\xe9", "caf\xe9"}, "café", " 日本", "C", stored{"", "René", "café 日本"}},
		"it cannot hold the committer": {stored{"ISO-8859-1", "Ren\xe9", "caf\xe9"}, "café", "", "Łukasz", stored{"", "René", "café"}},
		"an alias of iconv's":          {stored{"cp932", "A", "\x93\xfa"}, "日", "本", "C", stored{"cp932", "A", "\x93\xfa\x96\x7b"}},
		"the header is wrong":          {stored{"EUC-JP", "José Ñ’", "it’s"}, "it’s", " so", "C", stored{"", "José Ñ’", "it’s so"}},
		"only the author belies it":    {stored{"EUC-JP", "山田太郎", "\xc6\xfc"}, "日", "本", "C", stored{"", "山田太郎", "日本"}},
		"Go will not decode it":        {stored{"ISO-2022-KR", "A", "plain"}, "plain", " text", "C", stored{"ISO-2022-KR", "A", "plain text"}},
		"unknown, and in the way":      {stored{"x-own", "A", "plain"}, "plain", " é", "C", stored{"", "A", "plain é"}},
		"unknown, and needed":          {stored{"x-own", "A", "\xff"}, "\xff", " a", "Łukasz", stored{"x-own", "A", "\xff a"}},
	} {
		t.Run(name, func(t *testing.T) {
			const when = " <a@example.com> 1 +0000"
			commit := object.Commit{
				Author: object.Ident(c.old.author + when), Committer: object.Nobody, Message: c.old.message,
				Extra: []object.Header{{Key: "encoding", Value: c.old.encoding}},
			}
			if got := commit.Text(); got != c.text {
				t.Errorf("reads as %q, want %q", got, c.text)
			}
			commit.SetText(commit.Text() + c.more)
			commit.SetCommitter(object.Ident(c.committer + when))
			got := stored{slices.Concat(commit.Headers("encoding"), []string{""})[0], string(commit.Author), commit.Message}
			if c.want.author += when; got != c.want {
				t.Errorf("stored as %q, want %q", got, c.want)
			}
		})
	}
}
