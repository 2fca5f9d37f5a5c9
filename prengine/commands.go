package prengine

import "github.com/git-zerg/git-zerg/internal/text/phrase"

// People and agents run the commands in our messages word for word, so these have
// to work from where the user is.

// prCommand returns the command that submits the session's branch with some flags.
func (s *session) prCommand(flags string) string {
	if s.opts.Head != "" {
		flags += " --head " + phrase.Quote(s.opts.Head)
	}
	return "git zerg pr " + flags
}

// syncCommand returns the command that syncs a branch.
func (s *session) syncCommand(branch string) string {
	if s.opts.Stack {
		branch = s.branch // a sync takes the whole stack
	}
	return s.onBranch(branch, "git zerg sync")
}

// onBranch returns a command for the current branch as it has to be run for the given one.
func (s *session) onBranch(branch, command string) string {
	if branch == s.repo.Branch {
		return command
	}
	return "git switch " + phrase.Quote(branch) + " && " + command
}
