package gitea

import (
	"errors"
	"fmt"
	"testing"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/git-zerg/git-zerg/internal/forge"
)

func TestCommentsAreGroupedIntoThreads(t *testing.T) {
	t.Parallel()
	on := func(author, head, line string, resolved bool) remark {
		c := &sdk.PullReviewComment{
			Reviewer: &sdk.User{UserName: author},
			Path:     "f",
			LineNum:  3,
			DiffHunk: "@@\n+" + line,
		}
		if resolved {
			c.Resolver = c.Reviewer
		}
		return remark{c, head}
	}
	for name, c := range map[string]struct {
		first, second remark
		threads       int
	}{
		"a reply":                      {on("bob", "old", "x", false), on("carol", "old", "x", false), 1},
		"thanks in a resolved thread":  {on("bob", "old", "x", true), on("alice", "old", "x", false), 1},
		"the author, after a push":     {on("bob", "old", "x", false), on("alice", "new", "y", false), 1},
		"another line of that number":  {on("bob", "old", "x", false), on("bob", "new", "y", false), 2},
		"a new remark after a resolve": {on("bob", "old", "x", true), on("bob", "new", "x", false), 2},
	} {
		c.first.ID, c.second.ID = 1, 2
		if got := groupThreads(
			[]remark{c.second, c.first},
			&forge.Pull{Author: "alice"},
		); len(got) != c.threads ||
			got[0].ID != "1" {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestRequiredChecksArePatterns(t *testing.T) {
	t.Parallel()
	statuses := []*sdk.Status{
		{ID: 2, Context: "ci / test (push)", State: "warning"},
		{ID: 1, Context: "ci / test (push)", State: "failure"},
	}
	base := &sdk.Branch{EnableStatusCheck: true, StatusCheckContexts: []string{"{ci,cd}*", "lint*"}}
	got := checksOf(statuses, base, "")
	if len(got) != 2 || got[0].State != forge.ChecksPassed || !got[0].Required ||
		got[1] != forge.MissingCheck("lint*") {
		t.Errorf("got %+v", got)
	}
}

func TestALogIsFoundByItsRunsNumber(t *testing.T) {
	t.Parallel()
	server := &scripted{replies: map[string][]string{
		"/actions/runs":          {`{"workflow_runs":[{"id":7,"run_number":4},{"id":90,"run_number":7}]}`},
		"/actions/runs/90/jobs":  {`{"jobs":[{"id":300,"name":"lint"},{"id":301,"name":"test"}]}`},
		"/actions/jobs/301/logs": {"boom"},
	}}
	a, p := server.open(t), &forge.Pull{Repo: scriptedRepo, URL: "https://git.example.com/a/b/pulls/1"}
	check := func(run int) forge.Check {
		return checkOf(
			&sdk.Status{Context: "ci / test (push)", TargetURL: fmt.Sprintf("/a/b/actions/runs/%d/jobs/1", run)},
			p.URL,
		)
	}
	if log, err := a.Log(
		t.Context(),
		p,
		check(7),
	); log != "boom" || err != nil ||
		check(7).URL != "https://git.example.com/a/b/actions/runs/7/jobs/1" {
		t.Errorf("got %q, %v for %+v", log, err, check(7))
	}
	if _, err := a.Log(t.Context(), p, check(8)); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("for a run that is not listed, got %v", err)
	}
}

func TestAPullRequestWaitsWhileItsBaseIsGone(t *testing.T) {
	t.Parallel()
	server := &scripted{replies: map[string][]string{
		"/pulls/1":              {pullJSON(1, "topic", `"state":"open","mergeable":true`)},
		"/pulls/1/reviews":      {"[]"},
		"/commits/now/statuses": {"[]"},
	}}
	status, err := server.open(t).Status(t.Context(), &forge.Pull{Repo: scriptedRepo, Number: 1})
	if err != nil {
		t.Fatal(err)
	}
	if blockers := status.ServerBlockers(); len(blockers) != 1 || !blockers[0].MayPass() {
		t.Errorf("got %+v", blockers)
	}
}

func TestAnObjectionCountsIfItsAuthorMayWrite(t *testing.T) {
	t.Parallel()
	server := &scripted{replies: map[string][]string{"/assignees": {`[{"login":"writer"},{"login":"dismissed"}]`}}}
	var reviews []*sdk.PullReview
	for _, name := range []string{"writer", "stranger", "dismissed"} {
		reviews = append(reviews, &sdk.PullReview{
			Reviewer: &sdk.User{UserName: name}, State: sdk.ReviewStateRequestChanges, Dismissed: name == "dismissed",
		})
	}
	got, err := server.open(t).objections(t.Context(), &forge.Pull{Repo: scriptedRepo}, reviews)
	if len(got) != 1 || got[0].Author != "writer" || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}
