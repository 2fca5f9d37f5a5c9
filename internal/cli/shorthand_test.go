package cli

import (
	"strings"
	"testing"
)

func TestStickValues(t *testing.T) {
	for line, want := range map[string]string{
		"rewrite -SB00C":                   "rewrite -S=B00C",
		"rewrite squash -nSkey -q":         "rewrite squash -nS=key -q",
		"rewrite -S=key -S -n":             "rewrite -S=key -S -n",
		"rewrite -BStable":                 "rewrite -BStable",
		"rewrite squash -m -Short -Skey":   "rewrite squash -m -Short -S=key",
		"rewrite squash --message -Short":  "rewrite squash --message -Short",
		"rewrite squash --message=a -Skey": "rewrite squash --message=a -S=key",
		"rewrite split HEAD -- -Sfile":     "rewrite split HEAD -- -Sfile",
		"lock run -- git commit -Skey":     "lock run -- git commit -Skey",
		"lock run git commit -Skey":        "lock run git commit -Skey",
	} {
		if got := strings.Join(joinOptionalValues(Commands(), strings.Fields(line)), " "); got != want {
			t.Errorf("%s became %s, want %s", line, got, want)
		}
	}
}
