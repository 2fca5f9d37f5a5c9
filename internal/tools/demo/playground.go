package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

const repoName = "harbour/tides"

// playground is a clone, its remote on a stand-in for GitHub, and the commands `workday`
// and `colleague`. It knows nothing of the user's config or tokens.
type playground struct {
	clone  string
	env    []string
	server *forgetest.Server
	site   *site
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
	bare := filepath.Join(dir, "tides.git")
	labels := []string{"bug", "documentation", "enhancement"}
	p.server.AddRepo(forgetest.Repo{Name: repoName, GitDir: bare, Labels: labels, Collaborators: []string{reviewer}})
	p.server.SetMerging(repoName, forgetest.Merging{Methods: []string{"squash"}})
	p.server.Protect(repoName, forgetest.Protection{Branch: "main", Checks: []string{checkName}, Approvals: 1})
	p.site = startSite(p.server, append(slices.Clone(env), "GIT_DIR="+bare), filepath.Join(scripts, "check-links"))
	p.env = append(env, "PATH="+scripts+string(os.PathListSeparator)+os.Getenv("PATH"),
		"GITHUB_API_URL="+p.site.URL, "GH_TOKEN="+forgetest.Token, "GH_REPO="+repoName,
		"DEMO_PROGRAM="+self, "DEMO_SITE="+p.site.URL, "DEMO_COLLEAGUE="+filepath.Join(dir, "colleague"),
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
	p.site.Close()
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
	return strings.NewReplacer(p.server.URL, "https://github.com", p.site.URL, "https://github.com").Replace(output)
}
