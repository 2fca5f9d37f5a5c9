package e2e

import (
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
)

func init() {
	scriptCommands["gitlab"] = forgeCommand(startGitLab)
}

// forges start each forge for a run of the conformance suite. What they return hosts
// one script's repository, and its fork by bob, who is also a collaborator.
var forges = map[string]func(*testing.T) func(*testscript.TestScript){
	"github": func(*testing.T) func(*testscript.TestScript) { return startEnterprise },
	"gitlab": func(*testing.T) func(*testscript.TestScript) { return startGitLab },
}

// TestForges is the conformance suite: every forge must pass every script in testdata/forges.
// There, `forge` has the commands of `github`, and `forge start` sets the variables of [hosting].
// A line after [github], [gitlab] or [gitea] runs only on that forge.
func TestForges(t *testing.T) {
	t.Parallel()
	for name, start := range forges {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			commands := map[string]scriptCommand{"forge": forgeCommand(start(t))}
			for key, command := range scriptCommands {
				commands[key] = command
			}
			testscript.Run(t, testscript.Params{
				Dir: testdata + "/forges", Setup: setup, Cmds: commands, RequireUniqueNames: true,
				Condition: func(forge string) (bool, error) { return forge == name, nil },
			})
		})
	}
}

func forgeCommand(start func(*testscript.TestScript)) scriptCommand {
	return func(ts *testscript.TestScript, neg bool, args []string) {
		if args[0] == "start" {
			start(ts)
			return
		}
		github(ts, neg, args)
	}
}

// hosting is how one forge hosts a script's repository. Each field becomes a variable.
type hosting struct {
	forge, noun, mark string // ZERG_FORGE, NOUN and MARK
	tokenVariable     string // TOKEN_VARIABLE, which is set to TOKEN
	token, bobsToken  string // TOKEN and BOBS_TOKEN
	fork              string // FORK, beside REPO; ORIGIN and FORK_URL are their URLs
	pulls, comments   string // PULLS and COMMENTS: how the paths that create them end
	update            string // UPDATE: the method of an update
	team              string // TEAM: a team that can review, or a user where there are no teams
	crowd             string // CROWD: enough pull requests to need a second page
}

// adopt makes the hosted repository the origin of the current one, and pushes main.
func (h hub) adopt(o hosting) {
	remote := func(user, token, repo string) string {
		return strings.Replace(h.URL, "//", "//"+user+":"+token+"@", 1) + "/" + repo + ".git"
	}
	for name, value := range map[string]string{
		"ZERG_FORGE": o.forge, "NOUN": o.noun, "MARK": o.mark, "SERVER": h.URL,
		"TOKEN_VARIABLE": o.tokenVariable, o.tokenVariable: o.token, "TOKEN": o.token, "BOBS_TOKEN": o.bobsToken,
		"REPO": h.name, "ORIGIN": remote("alice", o.token, h.name), "FORK": o.fork, "FORK_URL": remote("bob", o.bobsToken, o.fork),
		"PULLS": o.pulls, "COMMENTS": o.comments, "UPDATE": o.update, "CROWD": o.crowd, "TEAM": o.team,
	} {
		h.ts.Setenv(name, value)
	}
	h.git("config", "zerg.forge", o.forge) // which ties the token to the server
	h.git("remote", "add", "origin", h.ts.Getenv("ORIGIN"))
	h.git("push", "-q", "origin", "main")
}

func startEnterprise(ts *testscript.TestScript) {
	startStandIn(ts, forgetest.Start(), scriptRepo, hosting{
		forge: "github", noun: "pull request", mark: "#", tokenVariable: "GH_ENTERPRISE_TOKEN",
		pulls: "/pulls", comments: "/comments", update: "PATCH", team: "acme/core",
	})
}

func startGitLab(ts *testscript.TestScript) {
	startStandIn(ts, forgetest.StartGitLab(), "acme/tools/app", hosting{
		forge: "gitlab", noun: "merge request", mark: "!", tokenVariable: "GITLAB_TOKEN",
		pulls: "/merge_requests", comments: "/notes", update: "PUT", team: "bob",
	})
}

func startStandIn(ts *testscript.TestScript, server *forgetest.Server, name string, o hosting) {
	h := newHub(ts, server, server, name)
	o.token, o.bobsToken, o.fork, o.crowd = forgetest.Token, "token-of-bob", "bob/"+path.Base(name), "120"
	h.AddAccount(o.bobsToken, forgetest.Account{Login: "bob"})
	h.repo([]string{name, "-labels", "one,two,three,bug,enhancement", "-people", "alice,bob", "-teams", "core"})
	h.repo([]string{o.fork, "-fork-of", name})
	h.git("push", "-q", filepath.Join(ts.Getenv("WORK"), "hub", o.fork+".git"), "main")
	h.adopt(o)
}
