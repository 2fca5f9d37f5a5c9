package edit

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-zerg/git-zerg/internal/advice"
	"github.com/git-zerg/git-zerg/internal/engine/ranges"
	"github.com/git-zerg/git-zerg/internal/engine/report"
	"github.com/git-zerg/git-zerg/internal/engine/request"
	"github.com/git-zerg/git-zerg/internal/engine/txn"
	"github.com/git-zerg/git-zerg/internal/failure"
	"github.com/git-zerg/git-zerg/internal/git"
)

// checkRequest refuses arguments and options that do not go together, whatever the repository holds.
func checkRequest(req request.Request, opts request.Options) error {
	if req, ok := req.(request.DropPaths); ok && (len(req.Paths) == 0 || slices.Contains(req.Paths, "")) {
		return failure.Usage.Errorf("no path is named").With(advice.SeeHelp("rewrite", "drop"))
	}
	command := req.Command()
	if command == report.CommandEdit && (opts.Interactive || opts.SaveScript != "") {
		return failure.Usage.Errorf("an edit has no plan to change or save").
			Next("for a list in which several lines can stop", advice.Zerg("rewrite", "-i"))
	}
	if command == report.CommandDrop && opts.Interactive {
		return failure.Usage.Errorf("a drop has no plan to edit").
			Next("run it without -i, and then", advice.Zerg("rewrite", "-i"))
	}
	if (command == report.CommandDrop || command == report.CommandAbsorb) && opts.SaveScript != "" {
		return failure.Usage.Errorf("%s cannot save its script, because no script may change the final tree", command).
			Hint("look at the plan with --dry-run")
	}
	if shape, ok := req.(request.Shape); ok && (opts.Interactive || shape.Uncommitted && opts.SaveScript != "") {
		return failure.Usage.Errorf("shape takes no -i, nor --save-script for uncommitted work").
			Hint("look at the result with --dry-run, and change the plan")
	}
	for _, command := range opts.Exec {
		if strings.TrimSpace(command) == "" || strings.ContainsAny(command, "\r\n") {
			return failure.Usage.Errorf("a command for --exec must be one line, and not empty").
				Hint("join commands with &&, or put them in a script")
		}
	}
	if opts.ToBranch != "" && opts.UpdateRefs == request.On {
		return failure.Usage.Errorf("--to-branch leaves all other branches alone, so it cannot go with --update-refs").
			Hint("drop one of the two")
	}
	return nil
}

// checkOptions refuses options that do not fit the repository or its settings.
func checkOptions(t *txn.Txn) error {
	for _, engine := range []request.Engine{t.Options.Engine, request.Engine(t.Repo.Config.Setting("engine"))} {
		if engine != "" && engine != request.EngineMemory && engine != request.EngineGit {
			return failure.Usage.Errorf("there is no engine %q", engine).
				Hint("--engine and zerg.engine take memory or git")
		}
	}
	if t.Options.ToBranch == "" {
		return nil
	}
	return checkNewBranch(t.Refs, t.Options.ToBranch)
}

func checkNewBranch(refs git.Refs, name string) error {
	if have := refs.BranchInTheWay(name); have != "" {
		return failure.Usage.Errorf("cannot create %s: a branch named %s already exists", name, have).
			Hint("choose another name for --to-branch")
	}
	return git.CheckBranchName(name)
}

// checkGiven checks a message from the caller. Others may have any bytes that a commit had.
func checkGiven(message string) error {
	if message == advice.Message {
		return failure.Usage.Errorf("%s stands for the new message", message).Hint("put your own words in its place")
	}
	if !utf8.ValidString(message) {
		return failure.Usage.Errorf("the message is not UTF-8").
			Hint("give it in UTF-8; a commit that has another encoding keeps it")
	}
	return ranges.CheckMessage(message)
}

// fromTop makes paths that the user gave start at the top of the work tree.
func fromTop(repo *git.Repo, paths []string) []string {
	full := make([]string, len(paths))
	for i, name := range paths {
		name = git.UnquotePath(name)
		full[i] = path.Join(repo.Prefix, filepath.ToSlash(name))
		if relative, err := filepath.Rel(repo.WorkTree, name); err == nil {
			full[i] = filepath.ToSlash(relative)
		}
	}
	return full
}

func shortName(ref string) string { return strings.TrimPrefix(ref, git.BranchPrefix) }
