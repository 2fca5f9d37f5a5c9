package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/git-zerg/git-zerg/history"
	"github.com/git-zerg/git-zerg/internal/cli/show"
	"github.com/git-zerg/git-zerg/internal/git"
	"github.com/git-zerg/git-zerg/internal/stack"
	"github.com/git-zerg/git-zerg/sanitize"
)

// offerCompletions says what <TAB> offers for the arguments and flags of cmd
// and of the commands below it. A command that sets its own completions keeps them.
func offerCompletions(cmd *cobra.Command) {
	files := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	oneOf := func(values ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	}
	arguments := map[string]cobra.CompletionFunc{
		"squash":  fromRepo(rangeCommits),
		"reorder": fromRepo(rangeCommits),
		"drop":    fromRepo(rangeCommits),
		"move":    fromRepo(rangeCommits),
		"reword":  commitThen(cobra.NoFileCompletions),
		"split":   commitThen(files),
		"shape":   files,
		"edit":    commitThen(cobra.NoFileCompletions),
		"apply":   files,
		"run":     files,
	}
	flags := map[string]cobra.CompletionFunc{
		"base":         fromRepo(branchesUnder(git.BranchPrefix, git.RemotePrefix)),
		"head":         fromRepo(branchesUnder(git.BranchPrefix)),
		"upto":         fromRepo(branchesUnder(git.BranchPrefix)),
		"to":           fromRepo(branchesUnder(git.BranchPrefix)),
		"keep":         fromRepo(rangeCommits),
		"drop":         fromRepo(rangeCommits),
		"into":         fromRepo(rangeCommits),
		"feature":      fromRepo(features),
		"engine":       oneOf(string(history.EngineMemory), string(history.EngineGit)),
		"title-escape": oneOf(string(sanitize.TitleReadable), string(sanitize.TitleHTML)),
		"body-file":    files,
		"template":     files,
		"save":         files,
		"from-draft":   files,
		"save-script":  files,
	}
	cmd.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	var offer func(*cobra.Command)
	offer = func(cmd *cobra.Command) {
		if complete, ok := arguments[cmd.Name()]; ok && cmd.ValidArgsFunction == nil {
			cmd.ValidArgsFunction = complete
		}
		for name, complete := range flags {
			_ = cmd.RegisterFlagCompletionFunc(name, complete) // fails where the command lacks the flag, or inherits it
		}
		for _, below := range cmd.Commands() {
			offer(below)
		}
	}
	offer(cmd)
}

// A lister finds completions in the repository, given the command being typed.
type lister func(ctx context.Context, repo *git.Repo, cmd *cobra.Command, args []string) ([]cobra.Completion, error)

// fromRepo offers nothing on an error: the middle of a typed line is no place for one.
func fromRepo(list lister) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		var found []cobra.Completion
		ctx := cmd.Root().Context()
		if repo, err := git.Open(ctx, ""); err == nil {
			found, _ = list(ctx, repo, cmd, args)
		}
		found = slices.DeleteFunc(found, func(c cobra.Completion) bool {
			return !strings.HasPrefix(c, typed) || sanitize.Terminal(c) != c
		})
		return found, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

func commitThen(rest cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) == 0 {
			return fromRepo(rangeCommits)(cmd, args, typed)
		}
		return rest(cmd, args, typed)
	}
}

// rangeCommits lists, newest first, the commits that are not on the line yet.
func rangeCommits(ctx context.Context, repo *git.Repo, cmd *cobra.Command, args []string) ([]cobra.Completion, error) {
	const idLength, subjectWidth = 10, 60
	refs, err := repo.Refs(ctx)
	if err != nil {
		return nil, err
	}
	baseName, _ := cmd.Flags().GetString("base")
	snapshot, err := stack.Read(ctx, repo, refs, stack.Query{Branch: repo.Branch, Base: baseName})
	if err != nil || snapshot.Subject == nil {
		return nil, err
	}
	rng, err := repo.ReadRange(ctx, refs, snapshot.Editable(false))
	if err != nil {
		return nil, err
	}
	commits, err := repo.RangeCommits(ctx, rng)
	var found []cobra.Completion
	for _, c := range slices.Backward(commits) {
		if !slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(string(c.ID), arg) }) {
			subject := show.Fit(c.Subject(), subjectWidth)
			found = append(found, cobra.CompletionWithDesc(string(c.ID[:idLength]), subject))
		}
	}
	return found, err
}

func branchesUnder(prefixes ...string) lister {
	return func(ctx context.Context, repo *git.Repo, _ *cobra.Command, _ []string) ([]cobra.Completion, error) {
		refs, err := repo.Refs(ctx)
		var found []cobra.Completion
		for _, prefix := range prefixes {
			for _, name := range refs.Under(prefix) {
				if refs[name].Target == "" {
					found = append(found, strings.TrimPrefix(name, prefix))
				}
			}
		}
		return found, err
	}
}

// features lists the features that ZERG knows in this work tree.
func features(_ context.Context, repo *git.Repo, _ *cobra.Command, _ []string) ([]cobra.Completion, error) {
	entries, err := os.ReadDir(filepath.Join(repo.WorkTree, ".gsd", "specs"))
	var found []cobra.Completion
	for _, entry := range entries {
		if entry.IsDir() && !strings.ContainsAny(entry.Name(), "\t\n") {
			found = append(found, entry.Name())
		}
	}
	return found, err
}
