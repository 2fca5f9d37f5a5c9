package git

import "testing"

func TestOnlyAPathThatJSONCannotHoldIsQuoted(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]string{
		"":             "",
		"café":         "café",
		`"quoted"`:     `"quoted"`,
		`caf\351`:      `caf\351`,
		"caf\xe9":      `"caf\351"`,
		"é/\"\\\n\xff": `"\303\251/\"\\\012\377"`,
		`"caf\351"`:    `"\"caf\\351\""`,
	} {
		if got := QuotePath(path); got != want || UnquotePath(got) != path {
			t.Errorf("%q is quoted as %s, and read as %q; want %s", path, got, UnquotePath(got), want)
		}
	}
}
