package gitea

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/gobwas/glob"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// commitStatuses returns every status that the head was ever given. The server's own summary judges only one page.
func (a *adapter) commitStatuses(ctx context.Context, p *forge.Pull) ([]*sdk.Status, error) {
	statuses, err := forge.AllPages(func(number int) ([]*sdk.Status, int, error) {
		opts := sdk.ListStatusesOption{ListOptions: page(number)}
		statuses, resp, err := a.api(ctx).ListStatuses(p.Repo.Owner(), p.Repo.Repo(), p.Tip, opts)
		return statuses, nextByCount(resp, number, len(statuses)), err
	})
	return slices.DeleteFunc(statuses, func(s *sdk.Status) bool { return s == nil }), err
}

// HasHadChecks goes by the default branch's tip and, as CI may run for nothing else, by the last merged pull request.
func (a *adapter) HasHadChecks(ctx context.Context, repo forge.Repo) (bool, error) {
	has := func(ref string) (bool, error) {
		statuses, _, err := a.api(ctx).ListStatuses(repo.Name.Owner(), repo.Name.Repo(), ref,
			sdk.ListStatusesOption{ListOptions: page(1)})
		return len(statuses) > 0, err
	}
	if had, err := has(repo.DefaultBranch); had || err != nil {
		return had, err
	}
	recent, err := a.readPage(ctx, pageKey{repo.Name, sdk.StateAll, 1})
	for _, p := range recent.replies {
		if p != nil && p.HasMerged && p.Head != nil && p.Head.Sha != "" {
			return has(p.Head.Sha)
		}
	}
	return false, err
}

// checksOf keeps the last status of each name, and adds the required checks that have none.
func checksOf(statuses []*sdk.Status, base *sdk.Branch, pullURL string) (checks []forge.Check) {
	slices.SortFunc(statuses, func(a, b *sdk.Status) int {
		return cmp.Or(cmp.Compare(a.Context, b.Context), cmp.Compare(b.ID, a.ID))
	})
	for _, s := range slices.CompactFunc(statuses, func(a, b *sdk.Status) bool { return a.Context == b.Context }) {
		checks = append(checks, checkOf(s, pullURL))
	}
	if !base.EnableStatusCheck {
		return checks
	}
	patterns := base.StatusCheckContexts
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	for _, pattern := range patterns {
		matcher, err := glob.Compile(pattern)
		if err != nil { // Gitea passes over it too
			continue
		}
		started := false
		for i, c := range checks {
			if !c.Missing && matcher.Match(c.Name) {
				checks[i].Required, started = true, true
			}
		}
		if !started {
			checks = append(checks, forge.MissingCheck(pattern))
		}
	}
	return checks
}

func checkOf(s *sdk.Status, pullURL string) forge.Check {
	c := forge.Check{Name: s.Context, State: forge.ChecksFailed, URL: s.TargetURL, Summary: s.Description}
	switch s.State {
	case "pending":
		c.State = forge.ChecksPending
	case "success", "warning", "skipped":
		c.State = forge.ChecksPassed
	}
	// Gitea's own jobs have a relative address, which holds their run's number.
	site, err := url.Parse(pullURL)
	if _, run, isJob := strings.Cut(s.TargetURL, "/actions/runs/"); isJob && err == nil && s.TargetURL[0] == '/' {
		number, _, _ := strings.Cut(run, "/")
		c.Job.Within, _ = strconv.ParseInt(number, 10, 64)
		c.URL = site.Scheme + "://" + site.Host + s.TargetURL
	}
	return c
}

func (a *adapter) Log(ctx context.Context, p *forge.Pull, check forge.Check) (string, error) {
	if check.Job.Within == 0 {
		return "", forge.Cannot("it ran outside Gitea, which has only its result")
	}
	jobs, err := a.jobsOfRun(ctx, p, check.Job.Within)
	if forge.ReasonOf(err) == forge.Forbidden {
		jobs, err = a.jobsByTask(ctx, p, check.Job.Within)
	}
	// A job's status is named "WORKFLOW / JOB (EVENT)".
	i := slices.IndexFunc(jobs, func(job *sdk.ActionWorkflowJob) bool {
		return job != nil && strings.Contains(check.Name, " / "+job.Name+" (")
	})
	if i < 0 {
		return "", cmp.Or[error](forge.UnlessHidden(err),
			forge.Cannot("Gitea lets only a repository's admins look up a job, and Forgejo nobody"))
	}
	log, _, err := a.api(forge.ExpectText(ctx)).GetRepoActionJobLogs(p.Repo.Owner(), p.Repo.Repo(), jobs[i].ID)
	return string(log), err
}

// jobsOfRun finds a run's id from its number by the list of runs, which is for admins.
func (a *adapter) jobsOfRun(ctx context.Context, p *forge.Pull, number int64) ([]*sdk.ActionWorkflowJob, error) {
	owner, repo := p.Repo.Owner(), p.Repo.Repo()
	runs, _, err := a.api(ctx).
		ListRepoActionRuns(owner, repo, sdk.ListRepoActionRunsOptions{ListOptions: page(1), HeadSHA: p.Tip})
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(
		runs.WorkflowRuns,
		func(run *sdk.ActionWorkflowRun) bool { return run != nil && run.RunNumber == number },
	)
	if i < 0 {
		return nil, nil
	}
	jobs, _, err := a.api(ctx).
		ListRepoActionRunJobs(owner, repo, runs.WorkflowRuns[i].ID, sdk.ListRepoActionJobsOptions{ListOptions: page(1)})
	return cmp.Or(jobs, &sdk.ActionWorkflowJobsResponse{}).Jobs, err
}

// jobsByTask is for a mere writer, who may list tasks. A task's id is its job's only while the server
// has run each job once and in order, so a job counts only if it has the task's commit and name.
func (a *adapter) jobsByTask(
	ctx context.Context,
	p *forge.Pull,
	number int64,
) (jobs []*sdk.ActionWorkflowJob, err error) {
	tasks, _, err := a.api(ctx).ListRepoActionTasks(p.Repo.Owner(), p.Repo.Repo(), page(1))
	if err != nil {
		return nil, err
	}
	for _, task := range tasks.WorkflowRuns {
		if task == nil || task.RunNumber != number || task.HeadSHA != p.Tip || task.Status != "failure" {
			continue
		}
		job, _, err := a.api(ctx).GetRepoActionJob(p.Repo.Owner(), p.Repo.Repo(), task.ID)
		if err == nil && job.HeadSha == p.Tip && job.Name == task.Name && job.Conclusion == "failure" {
			jobs = append(jobs, job)
		}
	}
	return jobs, nil
}
