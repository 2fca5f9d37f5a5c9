package forge

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

const hostsFile = `github.com:
    users:
        inactive:
            oauth_token: of-another-account
    oauth_token: stored-for-github
    user: active
keyring.example:
    git_protocol: ssh
`

func TestEachHostGetsOnlyItsOwnToken(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for gh is a shell script")
	}
	given := func(host string) API { return must(ParseAPI("https://" + host + "/api/v3")) }
	for _, c := range []struct {
		api       API
		variables string
		want      string
	}{
		{HostAPI(publicHost), "GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN", "GH_TOKEN"},
		{HostAPI(publicHost), "GITHUB_TOKEN", "GITHUB_TOKEN"},
		{HostAPI(publicHost), "GH_ENTERPRISE_TOKEN", "stored-for-github"},
		{HostAPI("acme.ghe.com"), "GH_TOKEN GH_ENTERPRISE_TOKEN", "GH_TOKEN"},
		{HostAPI("acme.ghe.com"), "", ""},
		{HostAPI("ghe.example"), "GH_TOKEN GITHUB_TOKEN", ""},
		{HostAPI("ghe.example"), "GH_TOKEN GITHUB_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"},
		{HostAPI("keyring.example"), "GH_TOKEN", "from-the-keyring"},
		{given("ghe.example"), "GITHUB_TOKEN", "GITHUB_TOKEN"},
		{given("ghe.example"), "GH_TOKEN GH_ENTERPRISE_TOKEN", "GH_ENTERPRISE_TOKEN"},
		{given("ghe.example"), "", ""},
		{given("keyring.example"), "GH_TOKEN", "from-the-keyring"},
	} {
		t.Run(c.api.Host+" "+c.variables, func(t *testing.T) {
			gittest.Isolate(t)
			dir := t.TempDir()
			t.Setenv("GH_CONFIG_DIR", dir)
			t.Setenv("PATH", dir)
			gh := "#!/bin/sh\n[ \"$*\" = 'auth token --hostname keyring.example' ] && echo from-the-keyring\n"
			for name, text := range map[string]string{"hosts.yml": hostsFile, "gh": gh} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			for name := range strings.FieldsSeq(c.variables) {
				t.Setenv(name, name)
			}
			token, err := FindToken(t.Context(), c.api)
			if c.want == "" {
				wantError(t, err, failure.Auth, "no token for "+c.api.Host)
			} else if err != nil || token.secret() != c.want {
				t.Errorf("got the token from %q, %v; want %s", token.Source, err, c.want)
			}
		})
	}
}

func TestTokenCannotBePrinted(t *testing.T) {
	token := must(NewToken(" very-secret\r\n", "GH_TOKEN"))
	if shown := fmt.Sprintf("%v %+v %#v", token, token, token); strings.Contains(shown, "very-secret") || token.secret() != "very-secret" {
		t.Errorf("shown as %s", shown)
	}
	if _, err := NewToken("very\nsecret", "GH_TOKEN"); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("a token of two lines: %v", err)
	}
}
