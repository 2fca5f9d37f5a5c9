package edit

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/git/object"
)

// planRequest has the planner of a request edit the plan of the range.
func planRequest(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, req request.Request) error {
	p := r.Planner
	switch req := req.(type) {
	case request.Tidy:
		if err := ranges.Tidy(ctx, t, p); err != nil {
			return err
		}
		return pointNoiseBelow(ctx, t, s, r)
	case request.Squash:
		named, err := s.resolveAll(ctx, t, r, req.Commits)
		if err := cmp.Or(err, checkGiven(req.Message)); err != nil {
			return err
		}
		if distinct := distinctCommits(named, req.Commits); len(distinct) == 1 && len(named) > 1 {
			if req.Message != "" { // an earlier rewrite has made them one
				p.Reword(distinct[0], req.Message)
			}
			return nil
		} else if len(distinct) < len(named) {
			named = distinct
		}
		return p.Squash(named, req.Message)
	case request.SquashAll:
		return squashAll(ctx, t, s, r, req.Message)
	case request.SquashMarked:
		p.SquashMarked()
		return nil
	case request.SquashRelated:
		window, err := positiveSetting(t.Repo.Config, "relatedWindow", time.Hour, time.ParseDuration, "90m")
		if err != nil {
			return err
		}
		return p.SquashRelated(window)
	case request.SquashSmall:
		limit, err := positiveSetting(t.Repo.Config, "smallLines", 10, strconv.Atoi, "20")
		if err != nil {
			return err
		}
		return p.SquashSmall(limit)
	case request.Reorder:
		named, err := s.resolveAll(ctx, t, r, req.Commits)
		if err != nil {
			return err
		}
		return p.Reorder(named)
	case request.ReorderByArea:
		return p.ReorderByArea()
	case request.Reword:
		c, err := s.resolve(ctx, t, r, req.Commit)
		if err := cmp.Or(err, checkGiven(req.Message)); err != nil {
			return err
		}
		p.Reword(c, req.Message)
		return nil
	case request.RewordConventional:
		return p.RewordConventional()
	case request.Split:
		c, err := s.resolve(ctx, t, r, req.Commit)
		if err := cmp.Or(err, checkGiven(req.Message)); err != nil {
			return err
		}
		return p.SplitPaths(c, fromTop(t.Repo, req.Paths), req.Message)
	case request.SplitHunks:
		return splitHunks(ctx, t, s, r, req)
	case request.SplitByDir:
		c, err := s.resolve(ctx, t, r, req.Commit)
		if err != nil {
			return err
		}
		return p.SplitByDir(c)
	case request.Absorb:
		return absorb(ctx, t, s, r)
	case request.AbsorbInto:
		return absorbInto(ctx, t, s, r, req.Commit)
	case request.Edit:
		return planStop(ctx, t, s, r, req.Commit)
	case request.Todo:
		return loadTodo(ctx, t, s, r, req)
	case request.Apply:
		return loadApplied(ctx, t, s, r, req.Script)
	case request.Planned:
		return loadPlanned(ctx, t, s, r, req)
	case request.Drop:
		if err := refuseGrown(ctx, t, s, r, req.Commits); err != nil {
			return err
		}
		return drop(ctx, t, s, r, req.Commits)
	}
	return fmt.Errorf("%s is no edit of a branch", req.Command())
}

func squashAll(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, message string) error {
	if t.Options.Linear != request.Off {
		if err := straighten(ctx, t, s, r); err != nil {
			return err
		}
	}
	r.Planner.SquashAll(message)
	return checkGiven(message)
}

func splitHunks(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, req request.SplitHunks) error {
	c, err := s.resolve(ctx, t, r, req.Commit)
	if err := cmp.Or(err, checkGiven(req.Message)); err != nil {
		return err
	}
	return r.Planner.SplitHunks(c, req.Message, func(before object.ID) (picked object.ID, err error) {
		dir, err := t.Space.Dir("split")
		if err != nil {
			return "", err
		}
		t.User.LendTerminal()
		prompt := t.User.Prompt()
		err = t.Store.Lend([]object.ID{c.ID}, func(repo *git.Repo) (err error) {
			picked, err = repo.PickHunks(ctx, dir, before, c.ID, fromTop(t.Repo, req.Paths), prompt.In, prompt.Out)
			return err
		})
		return picked, err
	})
}

// verifiedStaged lists the staged changes, once the pre-commit hook has passed them. They are the range's input.
func verifiedStaged(ctx context.Context, t *txn.Txn, r *ranges.Range) ([]object.Change, error) {
	if _, err := t.VerifyContent(ctx, txn.Staged); err != nil {
		return nil, err
	}
	staged, err := t.Repo.Staged(ctx, t.Tip)
	r.Input.Paths = object.Paths(staged)
	return staged, err
}

func absorb(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range) error {
	staged, err := verifiedStaged(ctx, t, r)
	if err != nil {
		return err
	}
	if err := r.Planner.Absorb(ctx, staged); err != nil {
		return err
	}
	return pointHunksBelow(ctx, t, s, r, staged)
}

func absorbInto(ctx context.Context, t *txn.Txn, s subject, r *ranges.Range, commit string) error {
	staged, err := verifiedStaged(ctx, t, r)
	if err != nil {
		return err
	}
	c, err := s.resolve(ctx, t, r, commit)
	if err != nil {
		return err
	}
	return r.Planner.AbsorbInto(ctx, staged, c)
}

// positiveSetting reads one of our settings that is a count or a duration.
func positiveSetting[T int | time.Duration](
	config git.Config, name string, fallback T, parse func(string) (T, error), example string,
) (T, error) {
	text := config.Setting(name)
	if text == "" {
		return fallback, nil
	}
	value, err := parse(text)
	if err != nil || value <= 0 {
		return 0, failure.Usage.Errorf("zerg.%s cannot be %q", name, text).
			Next("set it like this", advice.Git("config", "zerg."+name, example))
	}
	return value, nil
}
