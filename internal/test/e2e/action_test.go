package e2e

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-zerg/git-zerg/internal/forge/forgetest"
	"github.com/git-zerg/git-zerg/internal/git/gittest"
)

const (
	projectRoot   = "../../.."
	workflowToken = "workflow-token"
)

// runner is a job after a default actions/checkout of the rig's branch, which
// has a fixup to fold and a base that has moved on.
type runner struct {
	*gittest.Repo
	t      *testing.T
	author prRig
	files  *gittest.Repo // outside the checkout
}

func messyRig(t *testing.T) prRig {
	rig := newPRRig(t)
	rig.hub.AddAccount(workflowToken, forgetest.Account{Login: "github-actions[bot]", App: true})
	rig.Commit("fixup! feat: add login", "login.go", "package app // mended\n")
	rig.Git("switch", "-q", "main")
	rig.Commit("docs: move on", "README.md", "# app, later\n")
	rig.Git("switch", "-q", "topic")
	return rig
}

// newRunner pushes the rig's branches and checks out for "push", or for
// "pull_request" from headRepo.
func newRunner(t *testing.T, rig prRig, eventName, headRepo string) *runner {
	rig.Git("push", "-q", "--all", "origin")
	r := &runner{gittest.New(t), t, rig, gittest.At(t, t.TempDir())}
	r.Git("remote", "add", "origin", rig.hub.URL+"/"+scriptRepo+".git")
	event := `{"ref": "refs/heads/topic", "repository": {"default_branch": "main"}}`
	if eventName == "push" {
		r.Git("fetch", "-q", "--depth=1", "origin", "+topic:refs/remotes/origin/topic")
		r.Git("checkout", "-q", "-B", "topic", "origin/topic")
	} else {
		merge := rig.Git("commit-tree", "-p", "main", "-p", "topic", "-m", "Merge", rig.Git("merge-tree", "--write-tree", "main", "topic"))
		rig.Git("push", "-qf", "origin", merge+":refs/pull/1/merge")
		r.Git("fetch", "-q", "--depth=1", "origin", "+refs/pull/1/merge:refs/remotes/pull/1/merge")
		r.Git("checkout", "-q", "--detach", "pull/1/merge")
		event = fmt.Sprintf(`{"number": 1, "pull_request": {"number": 1, "base": {"ref": "main", "repo": {"full_name": %q}},
			"head": {"ref": "topic", "sha": %q, "repo": {"full_name": %q}}}}`, scriptRepo, rig.Git("rev-parse", "topic"), headRepo)
	}
	r.files.Write("event.json", event)
	// A runner has no git identity.
	r.Env = slices.DeleteFunc(r.Env, func(v string) bool {
		return strings.HasPrefix(v, "GIT_AUTHOR") || strings.HasPrefix(v, "GIT_COMMITTER")
	})
	r.Env = append(r.Env, "GITHUB_REPOSITORY="+scriptRepo, "GITHUB_API_URL="+rig.hub.URL, "GITHUB_SERVER_URL="+rig.hub.URL)
	return r
}

// step is what a finished step left behind.
type step struct {
	status       int
	log, summary string
	outputs      map[string]string
}

// run runs a step's script with the variables that GitHub's runner sets.
func (r *runner) run(script string, env ...string) step {
	r.t.Helper()
	root, _ := filepath.Abs(projectRoot)
	r.files.Write("output", "")
	r.files.Write("summary", "")
	cmd := r.Command(gittest.Need(r.t, "bash"), "-e", "-c", script)
	cmd.Env = slices.Concat(r.Env, env, []string{
		"GITHUB_ACTIONS=true", "GITHUB_WORKSPACE=" + r.Dir, "GITHUB_ACTION_PATH=" + root, "GITHUB_EVENT_PATH=" + r.files.Dir + "/event.json",
		"GITHUB_OUTPUT=" + r.files.Dir + "/output", "GITHUB_STEP_SUMMARY=" + r.files.Dir + "/summary",
	})
	log, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		r.t.Fatal(err)
	}
	return step{cmd.ProcessState.ExitCode(), string(log), textOf(r.t, r.files.Dir+"/summary"), parseOutputs(textOf(r.t, r.files.Dir+"/output"))}
}

// use runs action.yml as GitHub's runner does, and unlike act: inputs reach the
// step only through its own `env:`, and never as INPUT_* variables.
func (r *runner) use(wantStatus int, with ...string) step {
	r.t.Helper()
	inputs := map[string]string{"token": workflowToken}
	for pair := range slices.Chunk(with, 2) {
		inputs[pair[0]] = pair[1]
	}
	definition := textOf(r.t, projectRoot+"/action.yml")
	var env []string
	for _, m := range regexp.MustCompile(`(?m)^ {8}(\w+): \$\{\{ inputs\.([\w-]+) }}$`).FindAllStringSubmatch(definition, -1) {
		env = append(env, m[1]+"="+inputs[m[2]])
		delete(inputs, m[2])
	}
	script := regexp.MustCompile(`(?m)^ {6}run: (.*)$`).FindStringSubmatch(definition)[1]
	if len(inputs) > 0 || strings.Contains(script, "${{") {
		r.t.Fatalf("action.yml must pass inputs through env: alone; it runs %s and lacks %v", script, inputs)
	}
	s := r.run(script, env...)
	if s.status != wantStatus {
		r.t.Fatalf("exit status %d, want %d:\n%s", s.status, wantStatus, s.log)
	}
	return s
}

// parseOutputs reads GITHUB_OUTPUT as GitHub's runner does.
func parseOutputs(text string) map[string]string {
	outputs := map[string]string{}
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if name, delimiter, ok := strings.Cut(line, "<<"); ok {
			outputs[name], text, _ = strings.Cut(text, "\n"+delimiter+"\n")
		} else if name, value, ok := strings.Cut(line, "="); ok {
			outputs[name] = value
		}
	}
	return outputs
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func (r *runner) wantRemoteSubjects(want ...string) {
	r.t.Helper()
	if got := r.author.remote.Git("log", "--reverse", "--format=%s", "main..topic"); got != strings.Join(want, "\n") {
		r.t.Errorf("the remote branch has:\n%s", got)
	}
}

func TestActionInputsAndOutputs(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	rig.Git("branch", "release", "main")
	r := newRunner(t, rig, "push", "")
	with := []string{
		"title", "Log in", "body", "Because.", "base", "release", "draft", "True", "feature", "auth",
		"labels", "bug,\nneeds review\n", "reviewers", "bob, acme/core", "assignees", "bob",
	}
	if s := r.use(0, append(with, "command", "tidy", "dry-run", "true")...); s.outputs["outcome"] != "preview" || len(rig.hub.TakeRequests()) > 0 {
		t.Errorf("a dry run gave %v, or made requests", s.outputs)
	}
	r.wantRemoteSubjects("feat: add login", "fixup! feat: add login")

	s := r.use(0, with...)
	p := rig.hub.Pulls(scriptRepo)[0]
	wantParts(t, fmt.Sprint(p.Title, "|", p.Base, "|", p.Draft, p.Labels, p.Reviewers, p.Assignees, p.Body),
		"Log in|release|true", "bug needs review] [bob] [bob]", "Because.")
	if s.outputs["outcome"] != "created" || s.outputs["number"] != "1" || !strings.HasSuffix(s.outputs["url"], "/pull/1") {
		t.Errorf("outputs: %v", s.outputs)
	}
	wantParts(t, s.summary, "pull request #1 created", s.outputs["url"])

	p.Draft = false
	rig.hub.PutPull(scriptRepo, p)
	if s := r.use(0, with...); s.outputs["outcome"] != "unchanged" || rig.hub.Pulls(scriptRepo)[0].Draft {
		t.Errorf("once a person has marked it ready:\n%s", s.log)
	}
	for _, bad := range [][]string{{"command", "merge"}, {"dry-run", "yes"}, {"feature", "../x"}, {"command", "check", "feature", "../x"}, {"base", "nope"}} {
		wantParts(t, r.use(2, bad...).log, "::error title=git zerg::")
	}
}

func TestActionChecksThenTidies(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	r := newRunner(t, rig, "pull_request", scriptRepo)
	merge := r.Git("rev-parse", "HEAD")
	s := r.use(6, "command", "check")
	wantParts(t, s.log, "::error title=The branch needs tidying::fold "+rig.Git("rev-parse", "--short=7", "topic"))
	wantParts(t, s.summary, "fixup! feat: add login", "git zerg rewrite")
	if s.outputs["outcome"] != "untidy" || r.Git("rev-parse", "HEAD") != merge {
		t.Errorf("outputs %v, HEAD at %s", s.outputs, r.Git("log", "-1"))
	}

	wantParts(t, r.use(0, "command", "tidy").summary, "Tidied")
	r.wantRemoteSubjects("feat: add login")
	wantParts(t, rig.remote.Git("log", "-1", "--format=%an, %cn", "topic"), "Author, github-actions[bot]")
	if s := r.use(0, "command", "check"); s.outputs["outcome"] != "clean" {
		t.Errorf("after tidying: %v", s.outputs)
	}
}

// overtakenRunner checks out, and then has the author push once more.
func overtakenRunner(t *testing.T, eventName string) *runner {
	rig := messyRig(t)
	r := newRunner(t, rig, eventName, scriptRepo)
	rig.Commit("feat: add logout", "logout.go", "package app\n")
	rig.Git("push", "-q", "origin", "topic")
	return r
}

func TestActionSparesALaterPush(t *testing.T) {
	t.Parallel()
	for _, eventName := range []string{"push", "pull_request"} {
		r := overtakenRunner(t, eventName)
		if s := r.use(5, "command", "tidy"); strings.Contains(s.summary, "Tidied") {
			t.Errorf("the summary claims what was not pushed:\n%s", s.summary)
		}
		r.wantRemoteSubjects("feat: add login", "fixup! feat: add login", "feat: add logout")
	}
}

func TestActionIsNotFailedByALaterPush(t *testing.T) {
	t.Parallel()
	for _, eventName := range []string{"push", "pull_request"} {
		r := overtakenRunner(t, eventName)
		s := r.use(0)
		wantParts(t, s.summary, "pull request #1 created", "topic has been pushed to since this run began")
		if s := r.run("git zerg pr", "GH_TOKEN="+workflowToken); s.status != 0 {
			t.Errorf("a plain step on %s:\n%s", eventName, s.log)
		}
		// A commit of the workflow's own must not go missing in silence.
		r.Git("-c", "user.name=Bot", "-c", "user.email=bot@example.com", "commit", "-q", "--allow-empty", "-m", "build: regenerate")
		r.use(5)
		r.wantRemoteSubjects("feat: add login", "fixup! feat: add login", "feat: add logout")
	}
}

func TestActionOfAnOlderEventLeavesNewerText(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	older := newRunner(t, rig, "push", "")
	rig.Commit("feat!: add logout", "logout.go", "package app\n")
	rig.Git("push", "-q", "origin", "topic")
	newRunner(t, rig, "push", "").use(0)
	s := older.use(0)
	if body := rig.hub.Pulls(scriptRepo)[0].Body; s.outputs["outcome"] != "unchanged" || s.outputs["number"] != "1" || !strings.Contains(body, "logout") {
		t.Errorf("outputs %v, and the body is:\n%s", s.outputs, body)
	}
}

func TestActionPassesOnABranchWithNoCommits(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	rig.Git("reset", "-q", "--hard", "main")
	r := newRunner(t, rig, "push", "")
	for _, command := range []string{"pr", "tidy"} {
		s := r.use(0, "command", command)
		wantParts(t, s.summary, "git zerg: nothing to propose")
		if s.outputs["outcome"] != "unchanged" || s.outputs["number"] != "" {
			t.Errorf("%s: outputs %v", command, s.outputs)
		}
	}
}

// A push event does not say that the branch's pull request is stacked on another.
func TestActionKeepsAStackedBase(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	rig.Git("branch", "lower")
	rig.Commit("feat: add logout", "logout.go", "package app\n")
	for _, eventName := range []string{"push", "pull_request"} {
		r := newRunner(t, rig, eventName, scriptRepo)
		rig.hub.PutPull(scriptRepo, forgetest.Pull{Number: len(rig.hub.Pulls(scriptRepo)), Title: "Upper", Base: "lower", Head: "topic"})
		r.use(0, "command", "tidy")
		r.wantRemoteSubjects("feat: add login", "fixup! feat: add login", "feat: add logout")
		if p := rig.hub.Pulls(scriptRepo)[0]; p.Base != "lower" {
			t.Errorf("on %s the base became %s", eventName, p.Base)
		}
	}
}

func TestActionErrorsNameTheFix(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	rig.hub.AddAccount("read-only", forgetest.Account{Login: "github-actions[bot]", App: true, ReadOnly: true})
	rig.hub.AddRepo(forgetest.Repo{Name: scriptRepo, GitDir: rig.remote.Dir, NoActionsPulls: true})
	push, fork := newRunner(t, rig, "push", ""), newRunner(t, rig, "pull_request", "visitor/app")
	for fix, s := range map[string]step{
		"pull-requests: write": push.use(4, "token", "read-only"),
		"Allow GitHub Actions to create and approve pull requests": push.use(4),
		"command: check": fork.use(4, "command", "tidy", "token", "read-only"),
	} {
		wantParts(t, regexp.MustCompile(`(?m)^::error .*`).FindString(s.log), fix)
		wantParts(t, s.summary, fix)
	}
	fork.use(6, "command", "check", "token", "read-only")
}

// GitHub's runner, unlike act, obeys "::" after indentation or a lone CR, and
// "##[" anywhere in a line.
func TestActionLogObeysNoText(t *testing.T) {
	t.Parallel()
	const subject = "::add-mask::a ##[error]b\r::stop-commands::c %0A::warning::d <img src=x> @octocat"
	const body = "  ::set-output name=outcome::forged\ntext ##[set-output name=x]y\noutcome=forged\nEOF"
	rig := messyRig(t)
	rig.Commit(subject+"\n\n"+body, "odd.txt", "1\n")
	rig.Git("commit", "-q", "--allow-empty", "--fixup=HEAD")
	r := newRunner(t, rig, "push", "")
	token := "GH_TOKEN=" + workflowToken
	steps := []step{
		r.run("git zerg rewrite -n -v; git zerg rewrite -n --json; git zerg pr -n; git zerg pr -n --json", token),
		r.use(6, "command", "check"),
		r.use(2, "base", "x\n"+body),
		r.use(0, "dry-run", "true", "title", subject, "body", body),
		r.use(0, "command", "tidy", "reviewers", subject),
	}
	ours := regexp.MustCompile(`^::(error|warning) title=[\w ]+::`)
	for _, s := range steps {
		wantParts(t, s.log, map[bool]string{true: "forged", false: "add-mask"}[s.status == 2])
		for _, line := range regexp.MustCompile(`[\r\n]`).Split(s.log, -1) {
			if strings.Contains(line, "##[") || strings.HasPrefix(strings.TrimSpace(line), "::") && !ours.MatchString(line) {
				t.Errorf("the runner would obey: %q", line)
			}
		}
		if names := fmt.Sprint(slices.Sorted(maps.Keys(s.outputs))); names != "[]" && names != "[number outcome url]" || s.outputs["outcome"] == "forged" {
			t.Errorf("outputs: %v", s.outputs)
		}
		if regexp.MustCompile(`(^|[^\\])<img`).MatchString(s.summary) {
			t.Errorf("the summary has live HTML:\n%s", s.summary)
		}
	}
}

func TestPlainStepAfterADefaultCheckout(t *testing.T) {
	t.Parallel()
	for _, eventName := range []string{"push", "pull_request"} {
		r := newRunner(t, messyRig(t), eventName, scriptRepo)
		if s := r.run("git zerg rewrite --check"); s.status != 6 {
			t.Errorf("--check on %s exited %d:\n%s", eventName, s.status, s.log)
		}
		if s := r.run("git zerg rewrite; git zerg pr", "GH_TOKEN="+workflowToken); s.status != 0 {
			t.Errorf("on %s:\n%s", eventName, s.log)
		}
		r.wantRemoteSubjects("feat: add login")
	}
}
