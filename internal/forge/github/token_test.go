package github

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/cli/go-gh/v2/pkg/config"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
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
	from := func(source forge.Source) func(string) forge.Server {
		return func(host string) forge.Server { return forge.Server{Web: url.URL{Host: host}, Source: source} }
	}
	known, given, probed := from(forge.Known), from(forge.Addressed), from(forge.Assumed)
	// go-gh reads its files once in a process.
	defer func(read func(*config.Config) (*config.Config, error)) { config.Read = read }(config.Read)
	config.Read = func(*config.Config) (*config.Config, error) {
		return config.ReadFromString("hosts:\n  " + strings.ReplaceAll(hostsFile, "\n", "\n  ")), nil
	}
	for _, c := range []struct {
		server    forge.Server
		variables string
		want      string
	}{
		{known(publicHost), "GH_TOKEN GITHUB_TOKEN GH_ENTERPRISE_TOKEN", "GH_TOKEN"},
		{known(publicHost), "GITHUB_TOKEN", "GITHUB_TOKEN"},
		{known(publicHost), "GH_ENTERPRISE_TOKEN", "stored-for-github"},
		{known("acme.ghe.com"), "GH_TOKEN GH_ENTERPRISE_TOKEN", "GH_TOKEN"},
		{known("acme.ghe.com"), "", ""},
		{known("ghe.example"), "GH_TOKEN GITHUB_TOKEN", ""},
		{known("ghe.example"), "GH_TOKEN GITHUB_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"},
		{known("keyring.example"), "GH_TOKEN", "from-the-keyring"},
		{given("ghe.example"), "GITHUB_TOKEN", "GITHUB_TOKEN"},
		{given("ghe.example"), "GH_TOKEN GH_ENTERPRISE_TOKEN", "GH_ENTERPRISE_TOKEN"},
		{given("ghe.example"), "", ""},
		{given("keyring.example"), "GH_TOKEN", "from-the-keyring"},
		{probed("ghe.example"), "GH_TOKEN GH_ENTERPRISE_TOKEN", ""},
	} {
		t.Run(c.server.Host()+" "+c.variables, func(t *testing.T) {
			gittest.Isolate(t)
			dir := t.TempDir()
			t.Setenv("GH_CONFIG_DIR", dir)
			t.Setenv("PATH", dir)
			gh := "#!/bin/sh\n[ \"$*\" = 'auth token --hostname keyring.example' ] && echo from-the-keyring\n"
			if err := os.WriteFile(filepath.Join(dir, "gh"), []byte(gh), 0o700); err != nil {
				t.Fatal(err)
			}
			for name := range strings.FieldsSeq(c.variables) {
				t.Setenv(name, name)
			}
			token, err := Provider{}.FindToken(t.Context(), c.server)
			if c.want == "" {
				wantError(t, err, failure.Auth, "no token for "+c.server.Host())
			} else if err != nil || token.Secret() != c.want {
				t.Errorf("got the token from %q, %v; want %s", token.Source, err, c.want)
			}
		})
	}
}

func TestTokenCannotBePrinted(t *testing.T) {
	token := must(forge.NewToken(" very-secret\r\n", "GH_TOKEN"))
	if shown := fmt.Sprintf("%v %+v %#v", token, token, token); strings.Contains(shown, "very-secret") || token.Secret() != "very-secret" {
		t.Errorf("shown as %s", shown)
	}
	if _, err := forge.NewToken("very\nsecret", "GH_TOKEN"); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("a token of two lines: %v", err)
	}
}
