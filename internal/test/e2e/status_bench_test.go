//go:build unix

package e2e

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// BenchmarkStatus runs `status` on a stack of ten, with 100 ms added to each request. Each pull
// request has a failed check, a review and a thread, which is what takes the most requests.
func BenchmarkStatus(b *testing.B) {
	standIns := map[string]func() *forgetest.Server{"github": forgetest.Start, "gitlab": forgetest.StartGitLab}
	for name, start := range standIns {
		b.Run(name, func(b *testing.B) {
			server := start()
			defer server.Close()
			server.AddRepo(forgetest.Repo{Name: scriptRepo, GitDir: gittest.New(b, "--bare").Dir})
			repo := stackOfTen(b, server, name, scriptRepo, forgetest.Token)
			for n := 1; n <= 10; n++ {
				remark := forgetest.Comment{Author: "bob", Body: "Why?"}
				server.AddCheck(scriptRepo, n, forgetest.Check{Name: "ci", Outcome: forgetest.Failed})
				server.AddReview(scriptRepo, n, forgetest.Review{Comment: remark, Verdict: forgetest.Approve})
				server.AddThread(
					scriptRepo,
					n,
					forgetest.Thread{Path: "file1", Line: 1, Comments: []forgetest.Comment{remark}},
				)
			}
			timeStatus(b, server, repo)
		})
	}
	b.Run("gitea", func(b *testing.B) {
		const defaultPageSize = 50
		g := startGiteaWithPagesOf(b, defaultPageSize)
		g.call("POST", "/user/repos", `{"name":"app","default_branch":"main"}`)
		proxy := forgetest.StartProxy(&url.URL{Scheme: "http", Host: g.address})
		defer proxy.Close()
		repo := stackOfTen(b, proxy, "gitea", "alice/app", g.token)
		for n := 1; n <= 10; n++ {
			g.call(
				"POST",
				"/repos/alice/app/statuses/"+repo.Git("rev-parse", fmt.Sprint("part", n)),
				`{"context":"ci","state":"failure"}`,
			)
			g.call("POST", fmt.Sprintf("/repos/alice/app/pulls/%d/reviews", n),
				fmt.Sprintf(`{"event":"COMMENT","comments":[{"path":"file%d","new_position":1,"body":"Why?"}]}`, n))
		}
		timeStatus(b, proxy, repo)
	})
}

func stackOfTen(b *testing.B, server *forgetest.Server, forge, name, token string) *gittest.Repo {
	repo := gittest.New(b)
	repo.Env = append(repo.Env, "GH_ENTERPRISE_TOKEN="+token, "GITLAB_TOKEN="+token, "GITEA_TOKEN="+token)
	repo.Git("config", "zerg.forge", forge)
	repo.Git("remote", "add", "origin", strings.Replace(server.URL, "//", "//alice:"+token+"@", 1)+"/"+name+".git")
	repo.Commit("start", "README.md", "# app\n")
	repo.Git("push", "-q", "origin", "main")
	for n := 1; n <= 10; n++ {
		repo.Git("switch", "-qc", fmt.Sprint("part", n))
		repo.Commit(fmt.Sprint("feat: add part ", n), fmt.Sprint("file", n), "text\n")
	}
	repo.Git("zerg", "pr", "--stack")
	return repo
}

// timeStatus replays the answers of a first run, so that the time is ours and the delay's, and not the server's own.
func timeStatus(b *testing.B, server *forgetest.Server, repo *gittest.Repo) {
	server.Replay(100 * time.Millisecond)
	repo.Git("zerg", "status")
	server.TakeRequests()
	for b.Loop() {
		if out := repo.Git("zerg", "status"); strings.Count(out, "ci failed") != 10 {
			b.Fatal(out)
		}
	}
	b.ReportMetric(float64(len(server.TakeRequests()))/float64(b.N), "requests/op")
}
