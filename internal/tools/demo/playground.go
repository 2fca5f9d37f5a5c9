package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

const repoName = "harbour/tides"

// playground is a clone with a messy branch, its remote on a stand-in for GitHub,
// and a `colleague` command. It knows nothing of the user's config or tokens.
type playground struct {
	clone  string
	env    []string
	server *forgetest.Server
	// merger is the forge's merge button, which `colleague merge` presses.
	merger *httptest.Server
}

// openPlayground fills the empty folder dir, with the scripts of the project's checkout.
func openPlayground(checkout, dir string) (*playground, error) {
	scripts, err := filepath.Abs(filepath.Join(checkout, "testdata", "demo"))
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	env, err := gittest.Env(dir)
	if err != nil {
		return nil, err
	}
	p := &playground{clone: filepath.Join(dir, "tides"), server: forgetest.Start()}
	p.merger = httptest.NewServer(http.HandlerFunc(p.merge))
	bare := filepath.Join(dir, "tides.git")
	p.server.AddRepo(forgetest.Repo{Name: repoName, GitDir: bare, Labels: []string{"bug", "documentation", "enhancement"}})
	p.env = append(env, "PATH="+scripts+string(os.PathListSeparator)+os.Getenv("PATH"),
		"GITHUB_API_URL="+p.server.URL, "GH_TOKEN="+forgetest.Token, "GH_REPO="+repoName,
		"DEMO_PROGRAM="+self, "DEMO_MERGER="+p.merger.URL, "DEMO_COLLEAGUE="+filepath.Join(dir, "colleague"),
		// With fixed dates, the ids are those in the manual.
		"GIT_AUTHOR_DATE=1767268800 +0000", "GIT_COMMITTER_DATE=1767268800 +0000",
		"GIT_PAGER=cat", "TERM="+os.Getenv("TERM"), "NO_COLOR="+os.Getenv("NO_COLOR"))

	build := exec.Command("sh", "-ec", `sh "$1/branch.sh" "$2"; git init -q --bare -b main "$3"
		git -C "$2" remote add origin "$3"; git -C "$2" push -q -u origin main; git clone -q "$3" "$DEMO_COLLEAGUE"`,
		"sh", scripts, p.clone, bare)
	build.Env = p.env
	if out, err := build.CombinedOutput(); err != nil {
		p.close()
		return nil, fmt.Errorf("make the messy branch: %w: %s", err, out)
	}
	return p, nil
}

func (p *playground) close() {
	p.merger.Close()
	p.server.Close()
}

// command returns a line of shell, ready to run in the clone.
func (p *playground) command(line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir, cmd.Env = p.clone, p.env
	return cmd
}

// asPublished gives the stand-in, whose port changes, the address that the manual shows.
func (p *playground) asPublished(output string) string {
	return strings.ReplaceAll(output, p.server.URL, "https://github.com")
}

func (p *playground) merge(w http.ResponseWriter, r *http.Request) {
	number, err := strconv.Atoi(r.FormValue("number"))
	if err != nil || number < 1 || number > len(p.server.Pulls(repoName)) {
		http.Error(w, "there is no pull request "+r.FormValue("number"), http.StatusNotFound)
	} else if err := p.server.Squash(repoName, number, true); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
	}
}

// mergeIfAsked ends the program if `colleague merge` started it, after pressing the button.
func mergeIfAsked() {
	number := os.Getenv("DEMO_MERGE")
	if number == "" {
		return
	}
	if err := requestMerge(number); err != nil {
		fmt.Fprintln(os.Stderr, "colleague:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func requestMerge(number string) error {
	reply, err := http.PostForm(os.Getenv("DEMO_MERGER"), map[string][]string{"number": {number}})
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reason, _ := io.ReadAll(reply.Body); reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s", strings.TrimSpace(string(reason)))
	}
	return nil
}
