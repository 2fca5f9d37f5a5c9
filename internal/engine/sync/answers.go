package sync

import (
	"context"
	"maps"
	"slices"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/restack"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/past"
)

// readAnswers resolves the commits of --keep and --drop.
func readAnswers(ctx context.Context, t *txn.Txn, req request.Sync) (past.Verdicts, error) {
	answers := past.Verdicts{}
	for i, revision := range slices.Concat(req.Keep, req.Drop) {
		id, err := t.Repo.ResolveCommit(ctx, revision)
		if err != nil {
			return nil, err
		}
		wanted := i < len(req.Keep)
		switch {
		case id == "":
			return nil, failure.Usage.Errorf("%q is not a commit", revision).
				Next("to see which commits need an answer", advice.Zerg("sync", "--dry-run"))
		case !wanted && answers[id]:
			return nil, failure.Usage.Errorf("%s cannot be both kept and dropped", id.Short()).
				Hint("give one answer for it")
		}
		answers[id] = wanted
	}
	return answers, nil
}

// pinned returns the request that goes on after a conflict, whatever the settings and the names mean by then.
func pinned(req request.Sync, how restack.CatchUp, answers past.Verdicts) request.Sync {
	req.Merge, req.NoMerge, req.Keep, req.Drop = how.Merge, !how.Merge, nil, nil
	for _, id := range slices.Sorted(maps.Keys(answers)) {
		if answers[id] {
			req.Keep = append(req.Keep, string(id))
		} else {
			req.Drop = append(req.Drop, string(id))
		}
	}
	return req
}

// withAnswers returns how to run this sync again, with the answers so far and some more.
func withAnswers(req request.Sync, t *txn.Txn) func(flags ...string) []advice.Command {
	command := t.CatchUp
	for _, commit := range req.Keep {
		command = command.With("--keep", commit)
	}
	for _, commit := range req.Drop {
		command = command.With("--drop", commit)
	}
	return func(flags ...string) []advice.Command { return []advice.Command{command.With(flags...)} }
}
