package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"github.com/git-zerg/git-zerg/internal/forge"
)

func checkFields(page string) string {
	return "statusCheckRollup { contexts(" + page + ") { " + pageInfo + ` nodes {
    ... on CheckRun { databaseId name status conclusion detailsUrl title
      checkSuite { databaseId workflowRun { databaseId event workflow { name } } } }
    ... on StatusContext { context state description targetUrl } } } }`
}

// checkNode is a check run or a commit status. It is zero for one that the token may not see.
type checkNode struct {
	DatabaseID                                  int64
	Name, Status, Conclusion, DetailsURL, Title string
	CheckSuite                                  struct {
		DatabaseID  int64
		WorkflowRun *struct {
			DatabaseID int64
			Event      string
			Workflow   struct{ Name string }
		}
	}

	Context, State, Description, TargetURL string
}

// job tells reruns of one job from jobs that only share a name.
func (n checkNode) job() string {
	if run := n.CheckSuite.WorkflowRun; run != nil {
		return strings.Join([]string{n.Name, run.Workflow.Name, run.Event}, "\x00")
	}
	return fmt.Sprint(n.Name, "\x00", n.Context, "\x00", n.CheckSuite.DatabaseID)
}

func (n checkNode) check() forge.Check {
	c := forge.Check{
		Name: cmp.Or(
			n.Name,
			n.Context,
		),
		URL:     cmp.Or(n.DetailsURL, n.TargetURL),
		Summary: cmp.Or(n.Title, n.Description),
		State:   forge.ChecksFailed,
		Job:     forge.Job{ID: n.DatabaseID},
	}
	if run := n.CheckSuite.WorkflowRun; run != nil {
		c.Job.Within = run.DatabaseID
	}
	switch result := cmp.Or(n.Conclusion, n.State); {
	case n.Name != "" && n.Status != "COMPLETED", result == "PENDING", result == "EXPECTED":
		c.State = forge.ChecksPending
	case result == "SUCCESS", result == "NEUTRAL", result == "SKIPPED":
		c.State = forge.ChecksPassed
	case result != "FAILURE":
		c.Summary = cmp.Or(c.Summary, strings.ReplaceAll(strings.ToLower(result), "_", " "))
	}
	return c
}

// checksOf keeps the newest run of each job, and adds the required checks that have none.
func checksOf(nodes []checkNode, required []string) (checks []forge.Check) {
	newest := map[string]int64{}
	for _, n := range nodes {
		newest[n.job()] = max(newest[n.job()], n.DatabaseID)
	}
	for _, n := range nodes {
		if c := n.check(); c.Name != "" && n.DatabaseID == newest[n.job()] {
			c.Required = slices.Contains(required, c.Name)
			checks = append(checks, c)
		}
	}
	for _, name := range required {
		if !slices.ContainsFunc(checks, func(c forge.Check) bool { return c.Name == name }) {
			checks = append(checks, forge.MissingCheck(name))
		}
	}
	return checks
}

const pastChecksQuery = `query PastChecks($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) {
    defaultBranchRef { target { ... on Commit { statusCheckRollup { state } } } }
    pullRequests(states: [OPEN, MERGED], first: 30, orderBy: {field: CREATED_AT, direction: DESC})
      { nodes { statusCheckRollup { state } } }
  }
}`

// HasHadChecks goes by the default branch's tip, and the newest pull requests.
func (a *adapter) HasHadChecks(ctx context.Context, repo forge.Repo) (bool, error) {
	type checked struct{ StatusCheckRollup *struct{} }
	reply, refused, err := query[struct {
		Repository struct {
			DefaultBranchRef struct{ Target checked }
			PullRequests     connection[checked]
		}
	}](ctx, a, pastChecksQuery, variables{"owner": repo.Name.Owner(), "name": repo.Name.Repo()},
		checksField, "defaultBranchRef")
	all := append(reply.Repository.PullRequests.Nodes, reply.Repository.DefaultBranchRef.Target)
	return slices.Contains(refused, checksField) ||
		slices.ContainsFunc(all, func(c checked) bool { return c.StatusCheckRollup != nil }), err
}

func (a *adapter) Log(ctx context.Context, p *forge.Pull, check forge.Check) (string, error) {
	switch {
	case check.Job.ID == 0:
		return "", forge.Cannot("it ran outside GitHub, which has only its result")
	case check.Job.Within == 0:
		return a.checkRunText(ctx, p.Repo, check.Job.ID)
	}
	jobs, err := forge.AllPages(func(number int) ([]*gh.WorkflowJob, int, error) {
		opts := &gh.ListWorkflowJobsOptions{Filter: "all", ListOptions: *page(number)}
		jobs, resp, err := a.api.Actions.ListWorkflowJobs(ctx, p.Repo.Owner(), p.Repo.Repo(), check.Job.Within, opts)
		return cmp.Or(jobs, &gh.Jobs{}).Jobs, nextPage(resp), err
	})
	if err != nil {
		return "", ifFineGrained(err, `give {token} the permission "Actions: read"`)
	}
	i := slices.IndexFunc(jobs, func(job *gh.WorkflowJob) bool {
		return path.Base(job.GetCheckRunURL()) == strconv.FormatInt(check.Job.ID, 10)
	})
	if i < 0 { // a step of the workflow made a check run of its own
		return a.checkRunText(ctx, p.Repo, check.Job.ID)
	}
	var log strings.Builder
	logPath := repoPath(p.Repo, fmt.Sprintf("/actions/jobs/%d/logs", jobs[i].GetID()))
	_, err = a.call(forge.ExpectText(ctx), http.MethodGet, logPath, nil, &log)
	return beforeCleanup(log.String()), err
}

// beforeCleanup cuts a job's log after its last error. The runner's own cleanup follows that.
func beforeCleanup(log string) string {
	at := strings.LastIndex(log, "##[error]")
	if at < 0 {
		return log
	}
	if end := strings.Index(log[at:], "Post job cleanup."); end >= 0 {
		return log[:max(at, strings.LastIndexByte(log[:at+end], '\n')+1)]
	}
	return log
}

// checkRunText returns what an app says of its run, which is all that GitHub has of it.
func (a *adapter) checkRunText(ctx context.Context, repo forge.Name, id int64) (string, error) {
	var run struct {
		Output struct{ Summary, Text string }
	}
	if _, err := a.call(ctx, http.MethodGet, repoPath(repo, fmt.Sprint("/check-runs/", id)), nil, &run); err != nil {
		return "", err
	}
	lines := []string{run.Output.Summary, run.Output.Text}
	notes, _, err := a.api.Checks.ListCheckRunAnnotations(ctx, repo.Owner(), repo.Repo(), id, page(1))
	for _, note := range notes {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", note.GetPath(), note.GetStartLine(), note.GetMessage()))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"), err
}
