package discover

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

const glabSettings = `hosts:
    lab.example:
        token: !!null of-glab
        api_host: api.lab.example
        subfolder: gl
    gitlab.com:
        token:
`

const plainRunner = "GITHUB_SERVER_URL=http://tea.corp:3000 GITHUB_API_URL=http://tea.corp:3000/api/v1 "

// No request is made: each case only asks where one would go, and with which token.
func TestForgeAddressAndToken(t *testing.T) {
	for _, c := range []struct{ remote, settings, want string }{
		{"git@gitlab.com:a/b/c.git", "", "GitLab https://gitlab.com/api/v4 a/b/c GITLAB_TOKEN"},
		{"git@gitlab.com:a/b/c.git", "GITLAB_HOST=lab.corp", "GitLab https://gitlab.com/api/v4 a/b/c none"},
		{"https://lab.corp/gl/a/b/c", "GITLAB_HOST=https://lab.corp/gl/", "GitLab https://lab.corp/gl/api/v4 a/b/c GITLAB_TOKEN"},
		{"git@lab.corp:gl/b/c", "GITLAB_HOST=lab.corp:8443/gl", "GitLab https://lab.corp:8443/gl/api/v4 gl/b/c GITLAB_TOKEN"},
		{"https://lab.corp/a/b/c", "GITLAB_CI=true CI_SERVER_URL=https://lab.corp", "GitLab https://lab.corp/api/v4 a/b/c GITLAB_TOKEN"},
		{"https://gitlab.com/a/b", "GITLAB_CI=true CI_SERVER_URL=https://lab.corp", "GitLab https://gitlab.com/api/v4 a/b none"},
		{"https://lab.example/gl/a/b", "", "GitLab https://api.lab.example/gl/api/v4 a/b glab's config.yml"},
		{"http://lab.corp/a/b/c", "zerg.forge=gitlab", "GitLab https://lab.corp/api/v4 a/b/c GITLAB_TOKEN"},
		{"git@ssh.lab.corp:a/b/c", "zerg.apiUrl=https://lab.corp/api/v4", "GitLab https://lab.corp/api/v4 a/b/c GITLAB_TOKEN"},
		{"https://github.com/a/b", "ZERG_FORGE=gitlab", "GitLab https://github.com/api/v4 a/b none"},

		{"git@codeberg.org:a/b", "", "Gitea https://codeberg.org/api/v1 a/b none"},
		{"git@codeberg.org:a/b", "FORGEJO_HOST=codeberg.org", "Gitea https://codeberg.org/api/v1 a/b FORGEJO_TOKEN"},
		{"git@codeberg.org:a/b", "zerg.forge=Forgejo", "Gitea https://codeberg.org/api/v1 a/b GITEA_TOKEN"},
		{"ssh://git@tea.corp:2222/a/b", "GITEA_HOST=https://tea.corp:3000", "Gitea https://tea.corp:3000/api/v1 a/b GITEA_TOKEN"},
		{"https://corp.example/git/a/b", "zerg.forge=gitea", "Gitea https://corp.example/git/api/v1 a/b GITEA_TOKEN"},

		// A kind of forge ties no token to a host.
		{"https://x.corp/a/b", "ZERG_FORGE=gitea", "Gitea https://x.corp/api/v1 a/b none"},
		{"https://x.corp/a/b", "ZERG_FORGE=gitlab", "GitLab https://x.corp/api/v4 a/b none"},
		{"https://x.corp/a/b", "ZERG_FORGE=github GH_ENTERPRISE_TOKEN=5", "GitHub https://x.corp/api/v3 a/b none"},
		{"https://x.corp/a/b", "ZERG_FORGE=gitlab zerg.forge=gitea", "GitLab https://x.corp/api/v4 a/b none"},
		{"https://x.corp/a/b", "ZERG_FORGE=gitea zerg.forge=forgejo", "a/b GITEA_TOKEN"},
		{"https://x.corp/a/b", "ZERG_FORGE=gitea GITEA_HOST=x.corp", "a/b GITEA_TOKEN"},

		// A runner's plain-http address is refused only where nothing else names the server.
		{"https://tea.corp/a/b", plainRunner, "plain http would show your token"},
		{"https://tea.corp/a/b", plainRunner + "zerg.apiUrl=https://tea.corp/api/v1", "https://tea.corp/api/v1 a/b"},
		{"https://tea.corp/a/b", plainRunner + "GITEA_HOST=tea.corp", "https://tea.corp/api/v1 a/b GITEA_TOKEN"},
		{"https://github.com/a/b", plainRunner, "GitHub https://api.github.com a/b GH_TOKEN"},
		{"https://github.com/a/b", "GITHUB_API_URL=http://x.corp/api/v3", "plain http would show your token"},

		{"https://tea.corp/a/b", "zerg.tea.corp.probedForge=gitea", "Gitea https://tea.corp/api/v1 a/b none"},
		{"https://tea.corp/a/b", "zerg.apiUrl=https://tea.corp/api/v1 GITEA_TOKEN= FORGEJO_TOKEN=", "Gitea https://tea.corp/api/v1 a/b GH_TOKEN"},

		{"https://github.com/a/b", "GITHUB_SERVER_URL=https://github.com GITHUB_API_URL=https://api.github.com zerg.apiUrl=https://x.corp", "GitHub https://api.github.com a/b GH_TOKEN"},
		{"https://x.corp/a/b", "GITHUB_SERVER_URL=https://github.com GITHUB_API_URL=https://api.github.com zerg.apiUrl=https://x.corp/api/v3", "GitHub https://x.corp/api/v3 a/b GH_TOKEN"},
		{"https://gitlab.com/a/b", "GITHUB_SERVER_URL=https://github.com GITHUB_API_URL=https://api.github.com", "GitLab https://gitlab.com/api/v4 a/b GITLAB_TOKEN"},
		{"https://lab.corp/a/b", "GITHUB_API_URL=https://api.github.com zerg.forge=gitlab", "GitLab https://lab.corp/api/v4 a/b GITLAB_TOKEN"},
		{"https://lab.corp/a/b", "zerg.apiUrl=https://x.corp/api/v3 zerg.forge=gitlab", "GitLab https://lab.corp/api/v4 a/b GITLAB_TOKEN"},
		{"https://lab.corp/a/b", "zerg.apiUrl=https://proxy.corp zerg.forge=gitlab", "GitLab https://proxy.corp/api/v4 a/b GITLAB_TOKEN"},
		{"https://gitlab.com.example/a/b", "", "is not known"},
		{"https://x.corp/a/b", "zerg.forge=bitbucket", `unknown forge "bitbucket"`},
	} {
		t.Run(c.remote+" "+c.settings, func(t *testing.T) {
			repo, glabDir := gittest.New(t), t.TempDir()
			// As a Windows editor saves it.
			if err := os.WriteFile(filepath.Join(glabDir, "config.yml"), []byte("\ufeff"+strings.ReplaceAll(glabSettings, "\n", "\r\n")), 0o600); err != nil {
				t.Fatal(err)
			}
			t.Setenv("GLAB_CONFIG_DIR", glabDir)
			for setting := range strings.FieldsSeq("GH_TOKEN=1 GITLAB_TOKEN=2 GITEA_TOKEN=3 FORGEJO_TOKEN=4 " + c.settings) {
				if key, value, _ := strings.Cut(setting, "="); strings.HasPrefix(key, "zerg.") {
					repo.Git("config", key, value)
				} else {
					t.Setenv(key, value)
				}
			}
			if got := describe(t, repo.Dir, c.remote); !strings.Contains(got, c.want) {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func open(t *testing.T, dir string) (*Finder, error) {
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return New(t.Context(), repo, "", "")
}

func describe(t *testing.T, dir, remote string) string {
	f, err := open(t, dir)
	if err != nil {
		return err.Error()
	}
	l := f.named(parseRemote(remote))
	server, err := f.Server(l)
	if err != nil {
		return err.Error()
	}
	t.Setenv("PATH", "") // so that neither gh nor glab is asked
	token, err := server.Provider.FindToken(t.Context(), server)
	if err != nil {
		token = forge.Token{Source: "none"}
	}
	return fmt.Sprint(f.Dialect(l).Name, " ", &server.API, " ", l.Name, " ", token.Source)
}

func TestProbe(t *testing.T) {
	for name, c := range map[string]struct {
		path, header string
		status       int
		body, want   string
	}{
		"Gitea":             {"/sub/api/v1/version", "", 200, `{"version":"1.25.5"}`, "Gitea"},
		"a private Forgejo": {"/sub/api/v1/version", "", 403, `{"message":"Only signed in user is allowed to call APIs."}`, "Gitea"},
		"GitLab":            {"/api/v4/version", "", 401, `{"message":"401 Unauthorized"}`, "GitLab"},
		"Enterprise Server": {"/sub/api/v3/meta", "X-GitHub-Enterprise-Version", 401, `{}`, "GitHub"},
		"any web page":      {"/", "", 200, `<html>`, ""},
		"a sign-in page":    {"/", "Location", 302, ``, ""},
	} {
		t.Run(name, func(t *testing.T) {
			mux := http.NewServeMux()
			mux.HandleFunc(c.path, func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Authorization") != "" || r.URL.Path == "/elsewhere" {
					t.Errorf("the probe sent a password, or followed a redirect")
				}
				if c.header != "" {
					w.Header().Set(c.header, "/elsewhere")
				}
				w.WriteHeader(c.status)
				fmt.Fprint(w, c.body)
			})
			server := httptest.NewServer(mux)
			defer server.Close()
			dir, l := gittest.New(t).Dir, parseRemote(strings.Replace(server.URL, "//", "//me:password@", 1)+"/sub/a/b")
			first, _ := open(t, dir)
			first.Probe(t.Context(), l)
			got := ""
			if later, _ := open(t, dir); later.Knows(l.Host) {
				got = later.Dialect(l).Name
			}
			if got != c.want {
				t.Errorf("a later run takes it for %q, want %q", got, c.want)
			}
		})
	}
}

func TestGitLabUnderASubPath(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/gitlab/api/v4/version" {
			http.NotFound(w, r)
			return
		}
		http.Error(w, `{"message":"401 Unauthorized"}`, http.StatusUnauthorized)
	}))
	defer server.Close()
	dir, remote, want := gittest.New(t).Dir, server.URL+"/gitlab/a/b/c", "GITLAB_HOST="+server.URL+"/gitlab "
	f, _ := open(t, dir)
	f.Probe(t.Context(), parseRemote(remote))
	found := f.find(parseRemote(remote))
	_, err := found.Provider.FindToken(t.Context(), found)
	if hints := strings.Join(failure.Hints(err), "\n"); !strings.Contains(hints, want) {
		t.Errorf("after a probe, the hints lack %q: %s", want, hints)
	}

	// With the host alone there is no probe, and the project is looked for at the top.
	t.Setenv("GITLAB_TOKEN", "made-up")
	t.Setenv("GITLAB_HOST", server.URL)
	f, _ = open(t, gittest.New(t).Dir)
	l := f.named(parseRemote(remote))
	client, err := forge.Connect(t.Context(), f.find(l), forge.Options{})
	if err == nil {
		_, err = client.Repo(t.Context(), l.Name)
	}
	if hints := strings.Join(failure.Hints(err), " ") + " "; !strings.Contains(hints, want) {
		t.Errorf("after %v, the hints lack %q: %s", err, want, hints)
	}

	t.Setenv("GITLAB_HOST", server.URL+"/gitlab")
	if got := describe(t, dir, remote); got != "GitLab "+server.URL+"/gitlab/api/v4 a/b/c GITLAB_TOKEN" {
		t.Errorf("with the hint followed: %s", got)
	}
}

func TestBrokenSettingsOfGlabAreNamed(t *testing.T) {
	repo, path := gittest.New(t), filepath.Join(t.TempDir(), "config.yml")
	if err := os.WriteFile(path, []byte("hosts: [made-up"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GLAB_CONFIG_DIR", filepath.Dir(path))
	f, _ := open(t, repo.Dir)
	_, err := f.Server(f.named(parseRemote("git@lab.corp:a/b")))
	if hints := strings.Join(failure.Hints(err), "\n"); !strings.Contains(hints, path) {
		t.Errorf("the hints do not name %s: %s", path, hints)
	}
}
