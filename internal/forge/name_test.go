package forge

import (
	"net/url"
	"strings"
	"testing"
)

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
		l, ok := ParseRemote(remote)
		if got := strings.TrimSpace(l.Host + " " + l.Name.String()); got != want || ok != (want != "") {
			t.Errorf("ParseRemote(%q) = %q, %v; want %q", remote, got, ok, want)
		}
	}
}

func TestParseLocation(t *testing.T) {
	for text, want := range map[string]Location{
		"acme/app":                    {Name: app},
		"ghe.example:8443/acme/app":   {Host: "ghe.example:8443", Name: app},
		"https://github.com/acme/app": {Host: publicHost, Name: app},
		"app":                         {},
		"../app":                      {},
		"acme/app#1":                  {},
		"a/b/c/d":                     {},
		"https://me:secret@host/app":  {},
	} {
		got, err := ParseLocation(text)
		if got != want || (err == nil) != (want != Location{}) || err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("ParseLocation(%q) = %+v, %v", text, got, err)
		}
	}
}

// Whatever a remote's URL is, a request stays on its host and in its repository.
func FuzzParseRemote(f *testing.F) {
	for remote := range remotes {
		f.Add(remote)
	}
	f.Fuzz(func(t *testing.T, remote string) {
		l, err := ParseLocation(remote)
		if parsed, ok := ParseRemote(remote); ok {
			l, err = parsed, nil
		}
		if err != nil {
			return
		}
		base := url.URL{Scheme: "https", Host: "api.example", Path: "/v3/"}
		u, err := base.Parse(l.Name.path("/pulls"))
		if want := base.String() + "repos/" + l.Name.Owner() + "/" + l.Name.Repo() + "/pulls"; err != nil || u.Scheme+"://"+u.Host+u.Path != want {
			t.Errorf("%q leads to %v, %v", remote, u, err)
		}
		if strings.ContainsAny(l.Host, "@/?# ") || strings.HasPrefix(l.Host, "-") {
			t.Errorf("%q gives host %q", remote, l.Host)
		}
	})
}

func TestAPIAddresses(t *testing.T) {
	for _, c := range []struct {
		api  API
		want string
	}{
		{HostAPI("github.com"), "github.com https://api.github.com https://api.github.com/graphql"},
		{HostAPI("acme.ghe.com"), "acme.ghe.com https://api.acme.ghe.com https://api.acme.ghe.com/graphql"},
		{HostAPI("ghe.example"), "ghe.example https://ghe.example/api/v3 https://ghe.example/api/graphql"},
		{must(ParseAPI("https://api.github.com/")), "github.com https://api.github.com https://api.github.com/graphql"},
		{must(ParseAPI("https://api.example")), "api.example https://api.example https://api.example/graphql"},
		{must(ParseAPI("http://[::1]:3000/api/v1")), "[::1]:3000 http://[::1]:3000/api/v1 http://[::1]:3000/api/v1/graphql"},
	} {
		if got := c.api.Host + " " + c.api.String() + " " + c.api.graphQL(); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
	for _, address := range []string{
		"http://ghe.example", "http://localhost.example", "http://127.0.0.1.example", "ftp://localhost",
		"ghe.example", "https://me:secret@ghe.example", "https://ghe.example/?secret", "https://",
	} {
		if _, err := ParseAPI(address); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("ParseAPI(%q): %v", address, err)
		}
	}
}
