package gitlab

import (
	"context"
	"io"
	"slices"
	"strings"

	gl "gitlab.com/gitlab-org/api/client-go/v3"

	"github.com/git-zerg/git-zerg/internal/forge"
)

// pipelineCheck names a pipeline as a whole, where no job accounts for its state.
const pipelineCheck = "pipeline"

// checks goes by the head's pipeline. Its jobs are read only if it has not passed.
func (a *adapter) checks(ctx context.Context, target *gl.Project, r *gl.MergeRequest) ([]forge.Check, error) {
	pipeline, required := r.HeadPipeline, target.OnlyAllowMergeIfPipelineSucceeds
	switch {
	case pipeline == nil && (required || r.DetailedMergeStatus == "ci_must_pass"):
		return []forge.Check{forge.MissingCheck(pipelineCheck)}, nil
	case pipeline == nil:
		return nil, nil
	}
	switch counts, err := a.countsFor(ctx, pipeline, r.SHA); {
	case err != nil:
		return nil, err
	case !counts:
		return []forge.Check{
			{Name: pipelineCheck, State: forge.ChecksPending, Summary: "not started for this commit"},
		}, nil
	}
	whole := forge.Check{
		Name: pipelineCheck, State: stateOf(pipeline.Status, false), URL: pipeline.WebURL, Required: required,
		Summary: strings.TrimSpace(pipeline.Status + " " + pipeline.YamlErrors),
	}
	if whole.Whole = whole.State == forge.ChecksPassed; whole.Whole {
		return []forge.Check{whole}, nil
	}
	checks, err := a.jobs(ctx, gl.PipelineInfo{ID: pipeline.ID, ProjectID: pipeline.ProjectID, SHA: pipeline.SHA}, 0)
	if !slices.ContainsFunc(checks, func(c forge.Check) bool { return c.State == whole.State }) {
		checks = append(checks, whole)
	}
	return checks, err
}

// countsFor reports whether a pipeline tells of a head. After a push, GitLab goes on naming the one before.
// One of merged results runs on a merge of the head. A train's may run on a squash or a rebase, which
// shows no head, so that only its pass is in doubt.
func (a *adapter) countsFor(ctx context.Context, pipeline *gl.Pipeline, head string) (bool, error) {
	isTrain := strings.HasSuffix(pipeline.Ref, "/train")
	if pipeline.SHA == head || isTrain && stateOf(pipeline.Status, false) != forge.ChecksPassed {
		return true, nil
	}
	if !isTrain && !strings.HasSuffix(pipeline.Ref, "/merge") {
		return false, nil
	}
	merge, _, err := a.api.Commits.GetCommit(pipeline.ProjectID, pipeline.SHA, nil, gl.WithContext(ctx))
	return err == nil && len(merge.ParentIDs) == 2 && merge.ParentIDs[1] == head, err
}

// HasHadChecks goes by whether the project has any pipeline. An outside service's result makes one too.
func (a *adapter) HasHadChecks(ctx context.Context, repo forge.Repo) (bool, error) {
	project, err := a.project(ctx, repo.Name)
	if err != nil {
		return false, err
	}
	opts := &gl.ListProjectPipelinesOptions{ListOptions: gl.ListOptions{PerPage: 1}}
	pipelines, _, err := a.api.Pipelines.ListProjectPipelines(project.ID, opts, gl.WithContext(ctx))
	return len(pipelines) > 0, err
}

func stateOf(status string, mayFail bool) forge.CheckState {
	switch status {
	case "success", "skipped":
		return forge.ChecksPassed
	case "failed", "canceled":
		if !mayFail {
			return forge.ChecksFailed
		}
		return forge.ChecksPassed
	case "manual":
		if mayFail {
			return forge.ChecksPassed
		}
	}
	return forge.ChecksPending
}

// maxChildDepth is how deep GitLab lets child pipelines nest.
const maxChildDepth = 2

// jobs returns a pipeline's jobs, those of its failed children, and the results of outside services.
// The pipeline's project may be a fork.
func (a *adapter) jobs(ctx context.Context, p gl.PipelineInfo, depth int) ([]forge.Check, error) {
	var own, children, outside []forge.Check
	err := forge.Overlap(ctx,
		func(ctx context.Context) (err error) {
			own, err = a.ownJobs(ctx, p)
			return err
		},
		func(ctx context.Context) (err error) {
			children, err = a.childJobs(ctx, p, depth)
			return err
		},
		func(ctx context.Context) (err error) {
			outside, err = a.commitStatuses(ctx, p)
			return err
		})
	checks := slices.Concat(own, children)
	// The commit's statuses repeat the jobs.
	return append(checks, slices.DeleteFunc(outside, func(status forge.Check) bool {
		return slices.ContainsFunc(checks, func(c forge.Check) bool {
			return c.Name == status.Name || strings.HasPrefix(c.Name, status.Name+"/")
		})
	})...), err
}

func (a *adapter) ownJobs(ctx context.Context, p gl.PipelineInfo) ([]forge.Check, error) {
	return forge.AllPages(func(number int) (checks []forge.Check, _ int, _ error) {
		jobs, resp, err := a.api.Jobs.ListPipelineJobs(
			p.ProjectID,
			p.ID,
			&gl.ListJobsOptions{ListOptions: page(number)},
			gl.WithContext(ctx),
		)
		for _, job := range jobs {
			checks = append(checks, forge.Check{
				Name:  job.Name,
				State: stateOf(job.Status, job.AllowFailure),
				URL:   job.WebURL,
				Summary: strings.ReplaceAll(
					job.FailureReason,
					"_",
					" ",
				),
				Job: forge.Job{Within: p.ProjectID, ID: job.ID},
			})
		}
		return checks, nextPage(resp, number), err
	})
}

func (a *adapter) childJobs(ctx context.Context, p gl.PipelineInfo, depth int) ([]forge.Check, error) {
	bridges, err := forge.AllPages(func(number int) ([]*gl.Bridge, int, error) {
		opts := &gl.ListJobsOptions{ListOptions: page(number)}
		//nolint:staticcheck // its successor needs GitLab 19.2
		bridges, resp, err := a.api.Jobs.ListPipelineBridges(p.ProjectID, p.ID, opts, gl.WithContext(ctx))
		return bridges, nextPage(resp, number), err
	})
	if err != nil {
		return nil, err
	}
	checks, err := forge.OverlapEach(ctx, bridges, func(ctx context.Context, b *gl.Bridge) ([]forge.Check, error) {
		whole := forge.Check{Name: b.Name, State: stateOf(b.Status, b.AllowFailure), URL: b.WebURL}
		if whole.State != forge.ChecksFailed || b.DownstreamPipeline == nil || depth == maxChildDepth {
			return []forge.Check{whole}, nil
		}
		jobs, err := a.jobs(ctx, *b.DownstreamPipeline, depth+1)
		if jobs = slices.DeleteFunc(
			jobs,
			func(c forge.Check) bool { return c.State != forge.ChecksFailed },
		); len(
			jobs,
		) == 0 {
			return []forge.Check{whole}, forge.UnlessHidden(err)
		}
		for i := range jobs {
			jobs[i].Name = b.Name + "/" + jobs[i].Name
		}
		return jobs, nil
	})
	return slices.Concat(checks...), err
}

func (a *adapter) commitStatuses(ctx context.Context, p gl.PipelineInfo) ([]forge.Check, error) {
	return forge.AllPages(func(number int) (checks []forge.Check, _ int, _ error) {
		opts := &gl.GetCommitStatusesOptions{ListOptions: page(number), PipelineID: &p.ID}
		statuses, resp, err := a.api.Commits.GetCommitStatuses(p.ProjectID, p.SHA, opts, gl.WithContext(ctx))
		for _, s := range statuses {
			if s.PipelineID == 0 || s.PipelineID == p.ID { // an older server ignores the filter
				checks = append(checks, forge.Check{
					Name: s.Name, State: stateOf(s.Status, s.AllowFailure), URL: s.TargetURL, Summary: s.Description,
				})
			}
		}
		return checks, nextPage(resp, number), err
	})
}

func (a *adapter) Log(ctx context.Context, _ *forge.Pull, check forge.Check) (string, error) {
	if check.Job.ID == 0 {
		return "", forge.Cannot("it is no job of GitLab's, which has only its result")
	}
	trace, _, err := a.api.Jobs.GetTraceFile(check.Job.Within, check.Job.ID, gl.WithContext(forge.ExpectText(ctx)))
	if err != nil {
		return "", err
	}
	log, err := io.ReadAll(trace)
	return string(log), err
}
