package land

import (
	"context"
	"slices"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/connection"
	"github.com/git-zerg/git-zerg/internal/forge"
)

// Blocker is something that keeps a pull request from landing.
type Blocker = forge.Blocker

// Verdict is how an open pull request stands, at one moment.
type Verdict struct {
	status *forge.Status
	// Blockers are those that count.
	Blockers []Blocker
}

// Judge asks how a pull request stands now.
func (v View) Judge(ctx context.Context, s Step) (Verdict, error) {
	status, err := v.Server.StatusNow(ctx, s.Branch, s.Pull)
	if err != nil || status.Pull.State != forge.Open {
		return Verdict{status: status}, err
	}
	status.Checks = withoutOwnRun(status.Checks, v.opts.OwnRun)
	err = v.CheckBase(ctx, s.Branch, status)
	return v.verdictOn(status), err
}

func (v View) verdictOn(status *forge.Status) Verdict {
	if v.opts.Anyway {
		return Verdict{status, status.ServerBlockers()}
	}
	return Verdict{status, status.Blockers()}
}

// InItsTurn foresees the verdict on a pull request once it is into the base of the lowest, whose
// rules then count. A push starts its checks again.
func (v View) InItsTurn(now, lowest Verdict, pushed bool) Verdict {
	status := *now.status
	status.Checks = slices.Clone(status.Checks)
	for i, c := range status.Checks {
		if pushed && c.State == forge.ChecksPassed {
			status.Checks[i].State = forge.ChecksPending
		}
	}
	for _, c := range lowest.status.Checks {
		switch i := slices.IndexFunc(status.Checks, func(own forge.Check) bool { return own.Name == c.Name }); {
		case c.Required && i >= 0:
			status.Checks[i].Required = true
		case c.Required:
			status.Checks = append(status.Checks, forge.MissingCheck(c.Name))
		}
	}
	isUnnamed := func(c forge.Check) bool { return c.Name == connection.UnnamedCheck }
	if len(slices.DeleteFunc(status.ChecksIn(forge.ChecksPending), isUnnamed)) > 0 {
		status.Checks = slices.DeleteFunc(status.Checks, isUnnamed) // it only stood for those that now have a name
	}
	if status.Review == forge.ReviewNone && lowest.status.WantsApproval {
		status.Review = forge.ReviewRequired
	}
	if pushed { // which follows a sync
		status.BelongsIn, status.Unchecked = "", false
		if status.Mergeability == forge.Behind || status.Mergeability == forge.Conflicts {
			status.Mergeability, status.Rule = forge.Unknown, ""
		}
	}
	status.MustResolve = status.MustResolve || lowest.status.MustResolve
	return v.verdictOn(&status)
}

// HasChanged reports whether the pull request is no longer open, or has another head or base than the step knows of.
func (j Verdict) HasChanged(s Step) bool {
	now := j.status.Pull
	return now.State != forge.Open || now.Tip != s.Pull.Tip || now.Base != s.Pull.Base
}

// IsQueued reports whether it waits in a merge queue or train.
func (j Verdict) IsQueued() bool { return j.status.Queued }

// IsBehind reports whether a rule wants it up to date with its base, and it is not.
func (j Verdict) IsBehind() bool { return j.status.Mergeability == forge.Behind }

// HasChecks reports whether any check has reported on it.
func (j Verdict) HasChecks() bool { return len(j.status.Checks) > 0 }

// IsSettled reports whether the server has worked out if it can be merged, which takes a moment after any change.
func (j Verdict) IsSettled() bool {
	return j.status.Mergeability != forge.Unknown && j.status.Mergeability != forge.Conflicts
}

// MayPass reports whether waiting can lift all of its blockers.
func (j Verdict) MayPass() bool {
	return !slices.ContainsFunc(j.Blockers, func(b Blocker) bool { return !b.MayPass() })
}

// withoutOwnRun leaves out the job that we are. If several of its run are pending, nothing tells which that is.
func withoutOwnRun(checks []forge.Check, run string) []forge.Check {
	isOurs := func(c forge.Check) bool {
		return run != "" && c.State == forge.ChecksPending && strings.Contains(c.URL, run)
	}
	if others := slices.DeleteFunc(slices.Clone(checks), isOurs); len(others) == len(checks)-1 {
		return others
	}
	return checks
}

// AwaitChecks notes the checks that a pull request has, before its branch is pushed again.
func (v View) AwaitChecks(ctx context.Context, s Step, now Verdict) error {
	return v.Server.AwaitChecks(ctx, s.Name, s.Pull, now.status.Checks)
}

// Remedy is what the author can do about the first blocker, from the branch that they are on.
func (j Verdict) Remedy(s Step, current string, call advice.Call) advice.Hint {
	look, push := call.Beside("review").With(), call.Beside("pr").With()
	ready := push.With("--ready")
	if s.Name != current {
		look, push, ready = look.With("--stack"), push.With("--stack"), ready.With("--head", s.Name)
	}
	switch j.Blockers[0].Code {
	case forge.BlockedByWrongBase:
		return advice.Next("to move it to "+j.status.BelongsIn, push)
	case forge.BlockedByBorrowing:
		onto := []advice.Command{advice.Zerg("onto", s.Pull.Base), push}
		if s.Name != current {
			onto = slices.Insert(onto, 0, advice.Git("switch", s.Name))
		}
		return advice.Next("to leave those commits behind", onto...)
	case forge.BlockedByDraft:
		return advice.Next("to mark it ready for review", ready)
	case forge.BlockedByConflict, forge.BlockedByBeingBehind:
		return advice.Next("to catch up", call.Sync(), push)
	case forge.BlockedByNoCheck:
		return advice.Next("to start them, by a push", call.Sync(), push)
	case forge.BlockedByFailedCheck:
		return advice.Next("to see why", look.With("--logs"))
	case forge.BlockedByObjection, forge.BlockedByOpenThread:
		return advice.Next("to read the review", look)
	}
	return advice.Remark("use a token that may read checks, or look at %s and pass --anyway", s.Pull.URL)
}
