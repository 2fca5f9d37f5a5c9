package route

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

func TestFind(t *testing.T) {
	const (
		origin   = "remote.origin.url=https://github.com/acme/app.git "
		fork     = "remote.origin.url=git@github.com:me/app remote.upstream.url=https://github.com/acme/app "
		local    = "remote.origin.url=/srv/app.git "
		company  = "remote.origin.url=ssh://git@ghe.example:2222/acme/app "
		direct   = "https://api.github.com acme/app <- acme/app via origin"
		fromFork = "https://api.github.com acme/app <- me/app via origin"
		server   = "https://ghe.example/api/v3 acme/app <- acme/app via origin"
	)
	for _, c := range []struct {
		name, config, env string
		req               Request
		want              string
	}{
		{name: "plain", config: origin, want: direct},
		{name: "fork", config: fork, want: fromFork},
		{name: "started from upstream/main", config: fork + "branch.topic.remote=upstream branch.topic.merge=refs/heads/main", want: fromFork},
		{name: "already on upstream", config: fork + "branch.topic.remote=upstream branch.topic.merge=refs/heads/topic", want: "acme/app <- acme/app via upstream"},
		{name: "pushDefault", config: origin + "remote.mine.url=git@github.com:me/app remote.pushDefault=mine", want: "acme/app <- me/app via mine"},
		{name: "pushRemote wins", config: fork + "remote.pushDefault=upstream branch.topic.pushRemote=origin", want: fromFork},
		{name: "pushRemote is a URL", config: origin + "branch.topic.pushRemote=git@github.com:me/app", want: "acme/app <- me/app via git@github.com:me/app"},
		{name: "pushurl", config: origin + "remote.origin.pushurl=git@github.com:me/app", want: fromFork},
		{name: "pushInsteadOf", config: origin + "url.git@github.com:me/.pushInsteadOf=https://github.com/acme/", want: fromFork},
		{name: "insteadOf shorthand", config: "remote.origin.url=gh:app url.x.insteadOf=g url.https://github.com/acme/.insteadOf=gh:", want: direct},
		{name: "insteadOf to a mirror", config: origin + "url.https://mirror.example/.insteadOf=https://github.com/", want: direct},
		{name: "insteadOf to a path", config: origin + "url./srv/.insteadOf=https://github.com/", want: direct},
		{name: "ssh alias", config: "remote.origin.url=git@work:acme/app", want: direct},
		{name: "set-default", config: fork + "remote.origin.gh-resolved=base", want: "me/app <- me/app via origin"},
		{name: "set-default to a parent", config: "remote.origin.url=git@github.com:me/app remote.origin.gh-resolved=acme/app", want: fromFork},
		{name: "upstream is elsewhere", config: origin + "remote.upstream.url=https://lab.example/far/app", want: direct},
		{name: "--repo beats GH_REPO", config: fork, env: "GH_REPO=x/y", req: Request{Repo: "me/app"}, want: "me/app <- me/app"},
		{name: "--head picks the remote", config: origin + "remote.mine.url=git@github.com:me/app", req: Request{HeadOwner: "ME"}, want: "me/app via mine"},
		{name: "--head with no such remote", config: origin, req: Request{HeadOwner: "me"}, want: "no remote belongs to me"},
		{name: "ghe.com", config: "remote.origin.url=acme@acme.ghe.com:acme/app", want: "https://api.acme.ghe.com acme/app"},
		{name: "unknown host", config: company, want: "ghe.example is not known to be a GitHub server"},
		{name: "unknown host and --repo", config: company, req: Request{Repo: "acme/app"}, want: "ghe.example is not known"},
		{name: "lookalike host", config: "remote.origin.url=https://github.com.example/acme/app", want: "is not known"},
		{name: "GH_HOST", config: company, env: "GH_HOST=ghe.example", want: server},
		{name: "--repo with a host", config: company, req: Request{Repo: "ghe.example/acme/app"}, want: server},
		{name: "environment beats config", config: company + "zerg.apiUrl=https://x.example", env: "GITHUB_API_URL=https://ghe.example/api/v3", want: server},
		{name: "local path", config: local, want: "no remote names a repository"},
		{name: "local path and GH_REPO", config: local, env: "GH_REPO=acme/app", want: direct},
		{name: "local path in Actions", config: local, env: "GITHUB_REPOSITORY=acme/app", want: direct},
		{name: "another checkout in Actions", config: origin, env: "GITHUB_REPOSITORY=acme/workflows", want: direct},
		{name: "no remote", req: Request{Repo: "acme/app"}, want: "cannot tell which remote"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := configured(t, c.config)
			if name, value, ok := strings.Cut(c.env, "="); ok {
				t.Setenv(name, value)
			}
			c.req.Branch = "topic"
			if got := describe(t, dir, c.req); !strings.Contains(got, c.want) {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

// configured makes a repository whose ssh knows one alias, "work".
func configured(t *testing.T, config string) string {
	gittest.Isolate(t)
	t.Setenv("GIT_SSH_COMMAND", `f() { [ "$*" = "-G work" ] && echo hostname ssh.github.com; }; f`)
	settings := strings.Fields(config)
	t.Setenv("GIT_CONFIG_COUNT", fmt.Sprint(len(settings)))
	for i, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		t.Setenv(fmt.Sprint("GIT_CONFIG_KEY_", i), key)
		t.Setenv(fmt.Sprint("GIT_CONFIG_VALUE_", i), value)
	}
	return gittest.New(t).Dir
}

func describe(t *testing.T, dir string, req Request) string {
	repo, err := git.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	r, err := Find(t.Context(), repo, req)
	if err != nil {
		t.Fatal(err)
	}
	server, err := r.Server()
	if err == nil {
		err = r.CheckPush()
	}
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%s %s <- %s via %s", &server.API, r.Repo.Name, r.HeadRepo, r.Push.Name)
}
