//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

// TestAgainstGitea runs the whole flow as it is set up in Gitea's Actions: with GitHub's variables.
func TestAgainstGitea(t *testing.T) {
	t.Parallel()
	g := startGitea(t)
	g.call("POST", "/user/repos", `{"name":"app","auto_init":true,"default_branch":"main"}`)
	g.call("POST", "/repos/alice/app/labels", `{"name":"enhancement","color":"#00aa00"}`)
	g.call("PUT", "/repos/alice/app/collaborators/bob", `{"permission":"write"}`)

	repo := gittest.At(t, t.TempDir())
	repo.Env = append(repo.Env, "GITHUB_API_URL=http://"+g.address+"/api/v1", "GH_TOKEN="+g.token)
	repo.Git("clone", "-q", "http://alice:"+g.token+"@"+g.address+"/alice/app.git", ".")
	repo.Git("switch", "-qc", "other")
	repo.Commit("docs: other work", "other.md", "text\n")
	submitPR(t, repo, "created") // Gitea ignores the head filter, and will list this one too
	repo.Git("switch", "-qc", "feat/login", "origin/main")
	repo.Commit("feat: add Login<T> & friends\n\nPeople must be told apart.", "login.go", "package app\n")
	repo.Commit("fixup! feat: add Login<T> & friends", "login.go", "package app\n\nfunc Login() {}\n")

	people := []string{"-r", "bob,nobody", "-a", "@me"}
	made := submitPR(t, repo, "created", people...)
	got := g.pull(made.Number)
	if made.Number != 2 || got.Title != "feat: add Login‹T› & friends" || got.Body != made.Body {
		t.Errorf("sent %+v\nGitea has %+v", made, got)
	}
	if len(got.Labels) != 1 || len(got.Assignees) != 1 || len(got.Reviewers) != 1 || len(made.Warnings) != 1 {
		t.Errorf("want a label, an assignee, a reviewer and a warning about nobody; got %+v and %q", got, made.Warnings)
	}
	submitPR(t, repo, "unchanged", people...)

	edit, _ := json.Marshal(map[string]string{"body": got.Body + "\n\nA note by hand."})
	g.call("PATCH", "/repos/alice/app/pulls/2", string(edit))
	repo.Commit("fix: refuse an empty name", "name.go", "package app\n")
	repo.Git("zerg", "rewrite")
	if updated := submitPR(t, repo, "updated"); !updated.Forced {
		t.Errorf("the rewritten branch was not force-pushed: %+v", updated)
	}
	if body := g.pull(2).Body; !strings.Contains(body, "refuse an empty name") || !strings.HasSuffix(body, "A note by hand.") {
		t.Errorf("body after the update:\n%s", body)
	}
	if remote := repo.Git("ls-remote", "origin", "feat/login"); !strings.HasPrefix(remote, repo.Git("rev-parse", "HEAD")) {
		t.Errorf("Gitea's branch is at %s", remote)
	}
	submitPR(t, repo, "unchanged")
}

type gitea struct {
	t                   testing.TB
	dir, address, token string
	bobsToken           string
}

const giteaConfig = `WORK_PATH = %[1]s
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[2]d
ROOT_URL = http://127.0.0.1:%[2]d/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = %[1]s/gitea.db
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = %[3]d
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[actions]
ENABLED = false
`

// nobody is whom Gitea runs as if the tests run as root, which it refuses.
const nobody = 65534

// startGitea starts one with tiny pages, so that every list needs several.
func startGitea(t testing.TB) *gitea { return startGiteaWithPagesOf(t, 3) }

func startGiteaWithPagesOf(t testing.TB, pageSize int) *gitea {
	gittest.Need(t, "gitea")
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "zerg-gitea") // t.TempDir is closed to other users
	check(err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	defer listener.Close()
	g := &gitea{t: t, dir: dir, address: listener.Addr().String()}
	config := filepath.Join(dir, "app.ini")
	check(os.WriteFile(config, fmt.Appendf(nil, giteaConfig, dir, listener.Addr().(*net.TCPAddr).Port, pageSize), 0o600))
	if os.Getuid() == 0 {
		check(os.Chown(dir, nobody, nobody))
		check(os.Chown(config, nobody, nobody))
	}

	g.run("migrate")
	for _, name := range []string{"alice", "bob"} {
		g.run("admin", "user", "create", "--username", name, "--random-password", "--email", name+"@example.invalid", "--must-change-password=false")
	}
	for name, token := range map[string]*string{"alice": &g.token, "bob": &g.bobsToken} {
		words := strings.Fields(g.run("admin", "user", "generate-access-token", "-u", name, "--scopes", "all", "--raw"))
		*token = words[len(words)-1]
	}

	web := g.command("web")
	check(listener.Close()) // only now, or a parallel test's server could be given the port
	check(web.Start())
	t.Cleanup(func() {
		_ = web.Process.Kill()
		_ = web.Wait()
	})
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		resp, err := http.Get("http://" + g.address + "/api/healthz")
		if err == nil {
			check(resp.Body.Close())
			return g
		}
		if time.Now().After(deadline) {
			t.Fatalf("Gitea did not start: %v", err)
		}
	}
}

func (g *gitea) command(args ...string) *exec.Cmd {
	cmd := exec.Command("gitea", slices.Concat([]string{"-c", filepath.Join(g.dir, "app.ini")}, args)...)
	cmd.Dir, cmd.Env = g.dir, []string{"HOME=" + g.dir, "USER=gitea", "PATH=" + os.Getenv("PATH")}
	if os.Getuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

func (g *gitea) run(args ...string) string {
	out, err := g.command(args...).CombinedOutput()
	if err != nil {
		g.t.Fatalf("gitea %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// call makes a request as alice, which must succeed.
func (g *gitea) call(method, path, body string) []byte {
	g.t.Helper()
	reply, err := g.try(g.token, method, path, body)
	if err != nil {
		g.t.Fatal(err)
	}
	return reply
}

func (g *gitea) try(token, method, path, body string) ([]byte, error) {
	req, err := http.NewRequest(method, "http://"+g.address+"/api/v1"+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{"Authorization": {"token " + token}, "Content-Type": {"application/json"}}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	if resp.StatusCode >= 300 {
		err = fmt.Errorf("%s %s: %s %s", method, path, resp.Status, reply)
	}
	return reply, err
}

type giteaPull struct {
	Title, Body       string
	Labels, Assignees []struct{ ID int }
	Reviewers         []struct{ ID int } `json:"requested_reviewers"`
}

func (g *gitea) pull(number int) (p giteaPull) {
	g.t.Helper()
	if err := json.Unmarshal(g.call("GET", fmt.Sprint("/repos/alice/app/pulls/", number), ""), &p); err != nil {
		g.t.Fatal(err)
	}
	return p
}
