package discover

import (
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

func TestMain(m *testing.M) { os.Exit(gittest.MainIsolated(m)) }

// plain is a Finder with no settings.
var plain = &Finder{repo: &git.Repo{}}

var remotes = map[string]string{
	"https://github.com/acme/app":                  "github.com acme/app",
	"https://user:secret@GitHub.com/acme/app.git/": "github.com acme/app",
	"https://www.github.com:443/acme/app.js.git":   "github.com acme/app.js",
	"git@github.com:acme/app.git":                  "github.com acme/app",
	"org-1@github.com:/acme/app":                   "github.com acme/app",
	"ssh://git@ssh.github.com:443/acme/app.git":    "github.com acme/app",
	"git+ssh://git@ghe.example:2222/acme/app":      "ghe.example acme/app",
	"git://github.com/acme/app":                    "github.com acme/app",
	"https://ghe.example:8443/git/acme/app.git":    "ghe.example:8443 acme/app",
	"http://[::1]:3000/acme/app.git":               "[::1]:3000 acme/app",
	"work:acme/app":                                "work acme/app",
	"https://github.com.example/acme/app":          "github.com.example acme/app",
	"https://github.com@ghe.example/acme/app":      "ghe.example acme/app",

	"/srv/acme/app.git":              "",
	"../acme/app":                    "",
	"./a:acme/app":                   "",
	"C:/acme/app":                    "",
	"file:///acme/app":               "",
	"https://github.com/acme":        "",
	"https://github.com/acme/..":     "",
	"https://github.com/acme/a%3Fb":  "",
	"git@github.com:acme/app?page=2": "",
	"-oOption:acme/app":              "",
	"ext::helper acme/app":           "",
	"":                               "",
}

func TestParseRemote(t *testing.T) {
	for remote, want := range remotes {
		l := plain.named(parseRemote(remote))
		if got := strings.TrimSpace(l.Host + " " + l.Name.String()); got != want {
			t.Errorf("%q names %q, want %q", remote, got, want)
		}
	}
}

func TestParseLocation(t *testing.T) {
	for text, want := range map[string]string{
		"acme/app":                    "github.com acme/app",
		"ghe.example:8443/acme/app":   "ghe.example:8443 acme/app",
		"https://github.com/acme/app": "github.com acme/app",
		"git@github.com:acme/app":     "github.com acme/app",
		"app":                         "",
		"../app":                      "",
		"acme/app#1":                  "",
		"a/b/c/d":                     "",
		"https://me:secret@host/app":  "",
	} {
		l, err := plain.Parse(text, nil)
		if got := strings.TrimSpace(l.Host + " " + l.Name.String()); got != want || (err == nil) != (want != "") || err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("Parse(%q) = %+v, %v", text, l, err)
		}
	}
}

// Whatever a remote's URL is, a request stays on its host and in its repository.
func FuzzParseRemote(f *testing.F) {
	for remote := range remotes {
		f.Add(remote)
	}
	f.Fuzz(func(t *testing.T, remote string) {
		l, err := plain.Parse(remote, nil)
		if parsed := plain.named(parseRemote(remote)); !parsed.Name.IsZero() {
			l, err = parsed, nil
		}
		if err != nil {
			return
		}
		base := url.URL{Scheme: "https", Host: "api.example", Path: "/v3/"}
		u, err := base.Parse("repos/" + l.Name.String() + "/pulls")
		if want := base.String() + "repos/" + l.Name.Owner() + "/" + l.Name.Repo() + "/pulls"; err != nil || u.Scheme+"://"+u.Host+u.Path != want {
			t.Errorf("%q leads to %v, %v", remote, u, err)
		}
		if strings.ContainsAny(l.Host, "@/?# ") || strings.HasPrefix(l.Host, "-") {
			t.Errorf("%q gives host %q", remote, l.Host)
		}
	})
}

func TestBadAPIAddresses(t *testing.T) {
	for _, address := range []string{
		"http://ghe.example", "http://localhost.example", "http://127.0.0.1.example", "ftp://localhost",
		"ghe.example", "https://me:secret@ghe.example", "https://ghe.example/?secret", "https://",
	} {
		if _, err := forge.ParseAPI(address); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("ParseAPI(%q): %v", address, err)
		}
	}
}
