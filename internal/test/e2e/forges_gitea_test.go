//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
)

func init() {
	forges["gitea"] = func(t *testing.T) func(*testscript.TestScript) {
		g := startGitea(t)
		var count atomic.Int32
		return func(ts *testscript.TestScript) { giteaSite{g, ts}.host(fmt.Sprint("app", count.Add(1))) }
	}
}

// giteaSite does for one script what people do on the web site of a real Gitea.
type giteaSite struct {
	*gitea
	ts *testscript.TestScript
}

func (g giteaSite) host(repo string) {
	org := "makers-of-" + repo
	name := org + "/" + repo
	g.as(g.token, "POST", "/orgs", `{"username":%q}`, org)
	g.as(g.token, "POST", "/orgs/"+org+"/teams", `{"name":"core","permission":"write","includes_all_repositories":true,"units":["repo.code","repo.pulls"]}`)
	g.as(g.token, "POST", "/orgs/"+org+"/labels", `{"name":"enhancement","color":"#00aa00"}`)
	g.as(g.token, "POST", "/orgs/"+org+"/repos", `{"name":%q,"default_branch":"main"}`, repo)
	g.as(g.token, "PATCH", "/repos/"+name, `{"has_pull_requests":true,"autodetect_manual_merge":true,"allow_manual_merge":true}`)
	g.as(g.token, "PUT", "/repos/"+name+"/collaborators/bob", `{"permission":"write"}`)
	for _, label := range []string{"one", "two", "three", "bug"} {
		g.as(g.token, "POST", "/repos/"+name+"/labels", `{"name":%q,"color":"#00aa00"}`, label)
	}
	newHub(g.ts, forgetest.StartProxy(&url.URL{Scheme: "http", Host: g.address}), g, name).adopt(hosting{
		forge: "gitea", noun: "pull request", mark: "#", tokenVariable: "GITEA_TOKEN", token: g.token, bobsToken: g.bobsToken,
		fork: "bob/" + repo, pulls: "/pulls", comments: "/comments", update: "PATCH", crowd: "4", team: org + "/core",
	})
	g.eventually(g.token, "GET", "/repos/"+name+"/pulls", "")
	g.eventually(g.bobsToken, "POST", "/repos/"+name+"/forks", `{}`)
}

func (g giteaSite) as(token, method, path, format string, args ...any) []byte {
	reply, err := g.try(token, method, path, fmt.Sprintf(format, args...))
	g.ts.Check(err)
	return reply
}

// eventually repeats a request that Gitea refuses until it has worked off its queues.
func (g giteaSite) eventually(token, method, path, body string) {
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) {
		if _, err := g.try(token, method, path, body); err == nil || time.Now().After(deadline) {
			g.ts.Check(err)
			return
		}
	}
}

// giteaItem has the fields that we read of a user, a label, a comment or a review.
type giteaItem struct {
	Login, Name, Body, State string
	User                     struct{ Login string }
}

func (g giteaSite) Pulls(repo string) (pulls []forgetest.Pull) {
	for number := 1; ; number++ {
		path := fmt.Sprintf("/repos/%s/pulls/%d", repo, number)
		reply, err := g.try(g.token, "GET", path, "")
		if err != nil {
			return pulls
		}
		var r struct {
			Title, Body, State string
			Draft, Merged      bool
			Base, Head         struct {
				Label, SHA string
				Repo       struct {
					FullName string `json:"full_name"`
				}
			}
			Labels, Assignees []giteaItem
		}
		var reviews, comments []giteaItem
		g.ts.Check(json.Unmarshal(reply, &r))
		g.ts.Check(json.Unmarshal(g.as(g.token, "GET", path+"/reviews", ""), &reviews))
		g.ts.Check(json.Unmarshal(g.as(g.token, "GET", fmt.Sprintf("/repos/%s/issues/%d/comments", repo, number), ""), &comments))
		p := forgetest.Pull{
			Number: number, Title: r.Title, Body: r.Body, Base: r.Base.Label, Head: r.Head.Label, HeadRepo: r.Head.Repo.FullName,
			Draft: r.Draft, Closed: r.State == "closed",
			Labels:    collect(r.Labels, func(i giteaItem) string { return i.Name }),
			Assignees: collect(r.Assignees, func(i giteaItem) string { return i.Login }),
			Comments:  collect(comments, func(i giteaItem) string { return i.Body }),
		}
		if r.Merged {
			p.MergedTip = r.Head.SHA
		}
		for _, review := range reviews {
			p.Reviewers = slices.DeleteFunc(p.Reviewers, func(login string) bool { return login == review.User.Login })
			if review.State == "REQUEST_REVIEW" {
				p.Reviewers = append(p.Reviewers, review.User.Login)
			}
		}
		pulls = append(pulls, p)
	}
}

func collect(items []giteaItem, field func(giteaItem) string) (values []string) {
	for _, item := range items {
		values = append(values, field(item))
	}
	return values
}

// PutPull opens a pull request from a new branch, or saves an edit and bob's review.
func (g giteaSite) PutPull(repo string, p forgetest.Pull) {
	fields, err := json.Marshal(map[string]string{"title": p.Title, "body": p.Body, "base": p.Base, "head": p.Head})
	g.ts.Check(err)
	path := fmt.Sprintf("/repos/%s/pulls/%d", repo, p.Number)
	switch {
	case p.Number == 0:
		g.as(g.token, "POST", "/repos/"+repo+"/branches", `{"new_branch_name":%q}`, p.Head)
		g.as(g.token, "POST", "/repos/"+repo+"/pulls", "%s", fields)
	case p.Closed:
		g.as(g.token, "PATCH", path, `{"state":"closed"}`)
	case len(p.ReviewedBy) > 0:
		g.as(g.bobsToken, "POST", path+"/reviews", `{"event":"APPROVED"}`)
	default:
		g.as(g.token, "PATCH", path, "%s", fields)
	}
}

func (g giteaSite) Squash(repo string, number int, deleteBranch bool) error {
	g.eventually(g.token, "POST", fmt.Sprintf("/repos/%s/pulls/%d/merge", repo, number), fmt.Sprintf(`{"Do":"squash","delete_branch_after_merge":%t}`, deleteBranch))
	return nil
}
