package history

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/text/textfile"
)

func (r *rewrite) checkOptions(context.Context) error {
	opts := r.opts
	for _, engine := range []Engine{opts.Engine, Engine(r.repo.Config.Setting("engine"))} {
		if engine != "" && engine != EngineMemory && engine != EngineGit {
			return failure.Usage.Errorf("there is no engine %q", engine).Hint("--engine and zerg.engine take memory or git")
		}
	}
	if slices.ContainsFunc(opts.Exec, func(c string) bool { return strings.TrimSpace(c) == "" || strings.ContainsAny(c, "\r\n") }) {
		return failure.Usage.Errorf("a command for --exec must be one line, and not empty").Hint("join commands with &&, or put them in a script")
	}
	if opts.ToBranch == "" {
		return nil
	}
	return r.checkToBranch()
}

func (r *rewrite) checkToBranch() error {
	opts := &r.opts
	if opts.UpdateRefs == On {
		return failure.Usage.Errorf("--to-branch leaves all other branches alone, so it cannot go with --update-refs").Hint("drop one of the two")
	}
	for name := range r.refs {
		// A ref is a path, so a and a/b cannot both be branches.
		if have, want := name+"/", git.BranchPrefix+opts.ToBranch+"/"; strings.HasPrefix(have, want) || strings.HasPrefix(want, have) {
			return failure.Usage.Errorf("cannot create %s: a branch named %s already exists", opts.ToBranch, shortName(name)).
				Hint("choose another name for --to-branch")
		}
	}
	opts.UpdateRefs = Off
	return git.CheckBranchName(opts.ToBranch)
}

// isOn reads a switch that a key of git's own config stands behind.
func (s *session) isOn(choice Switch, key string) (bool, error) {
	if choice == FromConfig {
		return s.repo.Config.Bool(key, false)
	}
	return choice == On, nil
}

// isOnBySetting is isOn for one of our settings.
func (s *session) isOnBySetting(choice Switch, name string, fallback bool) (bool, error) {
	if choice == FromConfig {
		return s.repo.Config.BoolSetting(name, fallback)
	}
	return choice == On, nil
}

// withoutPlanOptions clears what applies only to the plan of a single branch.
func (o Options) withoutPlanOptions() Options {
	o.Interactive, o.Exec, o.SaveScript, o.ToBranch = false, nil, "", ""
	return o
}

// positiveSetting reads one of our settings that is a count or a duration.
func positiveSetting[T int | time.Duration](r *rewrite, name string, fallback T, parse func(string) (T, error), example string) (T, error) {
	text := r.repo.Config.Setting(name)
	if text == "" {
		return fallback, nil
	}
	value, err := parse(text)
	if err != nil || value <= 0 {
		return 0, failure.Usage.Errorf("zerg.%s cannot be %q", name, text).Hint("set it like this: git config zerg.%s %s", name, example)
	}
	return value, nil
}

// fromTop makes paths that the user gave start at the top of the work tree.
func (s *session) fromTop(paths []string) []string {
	fromTop := make([]string, len(paths))
	for i, name := range paths {
		fromTop[i] = path.Join(s.repo.Prefix, filepath.ToSlash(name))
		if relative, err := filepath.Rel(s.repo.WorkTree, name); err == nil {
			fromTop[i] = filepath.ToSlash(relative)
		}
	}
	return fromTop
}

// checkGiven checks a message from the caller. Others may have any bytes that a commit had.
func checkGiven(message string) error {
	if !utf8.ValidString(message) {
		return failure.Usage.Errorf("the message is not UTF-8").Hint("give it in UTF-8; a commit that has another encoding keeps it")
	}
	return checkMessage(message)
}

func checkMessage(message string) error {
	switch {
	case len(message) > textfile.MaxSize:
		return failure.Usage.Errorf("the message is above the limit of 1 MiB").Hint("shorten it")
	case message != "" && strings.TrimSpace(message) == "", strings.Contains(message, "\x00"):
		return failure.Usage.Errorf("the message is blank, or holds a NUL").Hint("give it some text")
	}
	return nil
}

func checkDropOptions(opts Options) error {
	if opts.Interactive {
		return failure.Usage.Errorf("a drop has no plan to edit").Hint("run it without -i, and then: git zerg rewrite -i")
	}
	return refuseScript(CommandDrop, opts)
}

// refuseScript is for an operation that changes the final tree, as no script may.
func refuseScript(command Command, opts Options) error {
	if opts.SaveScript == "" {
		return nil
	}
	return failure.Usage.Errorf("%s cannot save its script, because no script may change the final tree", command).Hint("look at the plan with --dry-run")
}
