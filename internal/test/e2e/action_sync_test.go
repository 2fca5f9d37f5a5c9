package e2e

import (
	"strings"
	"testing"
)

func (r *runner) wantOnTipOf(base string) {
	r.t.Helper()
	if behind := r.author.remote.Git("rev-list", "topic.."+base); behind != "" {
		r.t.Errorf("the remote branch lacks these commits of %s:\n%s", base, behind)
	}
}

func TestActionSyncs(t *testing.T) {
	t.Parallel()
	for _, eventName := range []string{"push", "pull_request"} {
		t.Run(eventName, func(t *testing.T) {
			t.Parallel()
			rig := messyRig(t)
			r := newRunner(t, rig, eventName, scriptRepo)
			wantParts(t, r.use(0, "command", "sync", "dry-run", "true").summary, "topic on the tip of main")
			if rig.remote.Git("rev-parse", "topic") != rig.Git("rev-parse", "topic") {
				t.Fatal("a dry run pushed")
			}
			wantParts(t, r.use(0, "command", "sync").summary, "#1 created", "topic on the tip of main")
			r.wantOnTipOf("main")
			r.wantRemoteSubjects("feat: add login", "fixup! feat: add login")

			// The author's clone catches up, and has each change once.
			rig.Git("zerg", "sync")
			if rig.remote.Git("log", "--format=%T %s", "topic") != rig.Git("log", "--format=%T %s", "topic") {
				t.Errorf("on %s, the author has:\n%s", eventName, rig.Git("log", "--graph", "--oneline", "--decorate", "--all"))
			}

			plain := newRunner(t, messyRig(t), eventName, scriptRepo)
			if s := plain.run("git zerg sync; git zerg pr", "GH_TOKEN="+workflowToken); s.status != 0 {
				t.Errorf("plain steps on %s:\n%s", eventName, s.log)
			}
			plain.wantOnTipOf("main")
			plain.wantRemoteSubjects("feat: add login", "fixup! feat: add login")

			overtakenRunner(t, eventName).use(5, "command", "sync")
		})
	}
}

func TestActionSyncsAStackedPullRequestWithItsBase(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	rig.Git("branch", "-m", "lower")
	rig.Git("switch", "-qc", "topic")
	rig.Commit("docs: explain login", "login.md", "Log in.\n")
	rig.Git("zerg", "pr", "--stack")
	rig.Git("switch", "-q", "lower")
	rig.Git("zerg", "pr", "--tidy")
	rig.Git("switch", "-q", "topic")

	check := func(base string) {
		t.Helper()
		r := newRunner(t, rig, "push", "")
		s := r.use(0, "command", "sync")
		r.wantOnTipOf(base)
		p := rig.hub.Pulls(scriptRepo)[1]
		if own := rig.remote.Git("log", "--format=%s", base+"..topic"); own != p.Title || p.Base != base || !strings.Contains(p.Body, "2. #2 `topic`") || strings.Contains(s.log, "::warning") {
			t.Errorf("%q into %s, with the commits:\n%s\n%s\n%s", p.Title, p.Base, own, p.Body, s.log)
		}
		rig.Git("fetch", "-q")
		rig.Git("reset", "-q", "--hard", "origin/topic")
	}
	check("lower")
	if err := rig.hub.Squash(scriptRepo, 1, true); err != nil {
		t.Fatal(err)
	}
	rig.Git("fetch", "-q", "origin", "+main:main")
	rig.Git("branch", "-qD", "lower")
	check("main")
}

func TestActionLeavesAConflictToTheAuthor(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	rig.Commit("docs: reword", "README.md", "# app, otherwise\n")
	s := newRunner(t, rig, "push", "").use(3, "command", "sync")
	if hints := suggestions(s.log); !strings.Contains(s.summary, "README.md") || strings.Join(hints, "; ") != "git zerg pr; git zerg sync --resolve" {
		t.Fatalf("suggested %q in:\n%s", hints, s.log)
	}
	_ = rig.Command("git", "zerg", "sync", "--resolve").Run() // it pauses at the conflict
	rig.Write("README.md", "# app, both\n")
	rig.Git("add", "README.md")
	rig.Git("zerg", "continue")
	rig.Git("zerg", "pr")
	if s := newRunner(t, rig, "push", "").use(0, "command", "sync"); s.outputs["outcome"] != "unchanged" {
		t.Errorf("once resolved:\n%s", s.log)
	}
}

func TestActionLinear(t *testing.T) {
	t.Parallel()
	rig := messyRig(t)
	rig.Git("zerg", "tidy")
	rig.Git("merge", "-q", "--no-edit", "main")
	// A fold across a merge is advisory, and fails no check.
	rig.Commit("fixup! feat: add login", "login.go", "package app // mended again\n")
	r := newRunner(t, rig, "pull_request", scriptRepo)
	r.use(0, "command", "check")
	wantParts(t, r.use(6, "command", "check", "linear", "true").log, "`git zerg rewrite --linear`")
	r.use(0, "command", "tidy", "linear", "true")
	r.wantRemoteSubjects("feat: add login")
	r.wantOnTipOf("main")
	r.use(0, "command", "check", "linear", "true")
}
