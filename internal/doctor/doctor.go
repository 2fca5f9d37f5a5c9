// Package doctor examines everything that git-zerg depends on. It changes
// nothing, uses no network, and repeats neither a token nor a file's contents.
package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/forge"
	"github.com/git-zerg/git-zerg/internal/forge/discover"
	"github.com/git-zerg/git-zerg/internal/git"
)

// Status is the verdict of one check.
type Status string

// The verdicts.
const (
	OK         Status = "ok"
	Absent     Status = "absent"     // not there, and at least rewriting works without it
	Warning    Status = "warning"    // works, but perhaps not as intended
	Unreadable Status = "unreadable" // there, but cannot be read
	Failed     Status = "failed"
	Skipped    Status = "skipped" // depends on a check that did not pass
)

// IsProblem reports whether something has to be mended.
func (s Status) IsProblem() bool { return s == Unreadable || s == Failed }

// Check is one finding, with the fixes for it.
type Check struct {
	Name   string   `json:"name"`
	Status Status   `json:"status"`
	Detail string   `json:"detail"`
	Fixes  []string `json:"fixes"`
	// Hints are the fixes as data.
	Hints []advice.Hint `json:"-"`
}

// findings holds what earlier checks found, for later ones. What they could not
// find is left zero.
type findings struct {
	givenFeature string

	repo    *git.Repo
	base    git.Base
	server  *forge.Server
	dialect forge.Dialect
	feature string
}

// Run makes every check, whatever the earlier ones found. feature may be empty.
func Run(ctx context.Context, feature string) []Check {
	f := &findings{givenFeature: feature, dialect: discover.UsualDialect()}
	var checks []Check
	for _, step := range []struct {
		name      string
		needsRepo bool
		run       func(context.Context) Check
	}{
		{"git", false, checkGit},
		{"repository", false, f.checkRepository},
		{"identity", true, f.checkIdentity},
		{"base", true, f.checkBase},
		{"remote", true, f.checkRemote},
		{"token", false, f.checkToken},
		{"signing", true, f.checkSigning},
		{"settings", true, f.checkSettings},
		{"template", true, f.checkTemplate},
		{"codeowners", true, f.checkCodeOwners},
		{"feature", true, f.checkFeature},
		{"lock", true, f.checkLock},
	} {
		check := found(Skipped, "needs a repository")
		if f.repo != nil || !step.needsRepo {
			check = step.run(ctx)
		}
		check.Name = step.name
		checks = append(checks, check)
	}
	return checks
}

func found(status Status, format string, args ...any) Check {
	return Check{Status: status, Detail: fmt.Sprintf(format, args...), Fixes: []string{}}
}

// fromError takes the fixes from the hints that a command would have given.
func fromError(status Status, err error) Check {
	detail := strings.TrimSuffix(err.Error(), "; "+failure.ErrUnchanged.Error())
	return found(status, "%s", detail).with(failure.Advice(err)...)
}

// fix adds a fix: a remark, or a reason and its commands.
func (c Check) fix(why string, run ...advice.Command) Check { return c.with(advice.Next(why, run...)) }

func (c Check) with(hints ...advice.Hint) Check {
	for _, h := range hints {
		c.Fixes, c.Hints = append(c.Fixes, h.String()), append(c.Hints, h)
	}
	return c
}
