package advice

import "slices"

// Message stands for the message in a command that would otherwise open an editor.
const Message = "MESSAGE"

// Unattended returns the command as a program runs it: one that opens no editor and asks no question.
// What a person would have typed there becomes an argument to fill in.
func (c Command) Unattended() Command {
	git, args := c.split()
	is := func(words ...string) bool { return len(args) >= len(words) && slices.Equal(args[:len(words)], words) }
	has := func(flags ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(flags, arg) })
	}
	without := func(flag string) Command {
		return git.With(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == flag })...)
	}
	switch {
	case c.Needs != "":
	case is("commit") && !has("-m", "-F", "-C", "--no-edit"),
		is("zerg", "rewrite", "reword") && !has("-m", "--conventional"):
		return c.With("-m").Needing(Message)
	case is("zerg", "rewrite", "split") && has("-p"), is("add", "-p"):
		return without("-p").Needing("PATH")
	case is("zerg", "rewrite", "-i"):
		return git.With("zerg", "shape").With(args[3:]...).Needing("FILE")
	case len(args) == 2 && args[1] == "--continue" && args[0] != "am":
		return git.With("-c", "core.editor=true").With(args...)
	}
	return c
}

// Unattended is [Command.Unattended] for each command of the hint.
func (h Hint) Unattended() Hint {
	h.Run = slices.Clone(h.Run)
	for i, c := range h.Run {
		h.Run[i] = c.Unattended()
	}
	return h
}

// Unattended is [Command.Unattended] for a step.
func (s Step) Unattended() Step {
	c := Command{s.Argv, s.Needs}.Unattended()
	s.Argv, s.Needs = c.Argv, c.Needs
	return s
}

// split returns git with its own -C, and the arguments after that.
func (c Command) split() (git Command, args []string) {
	start := min(1, len(c.Argv))
	if len(c.Argv) > 2 && c.Argv[1] == "-C" {
		start = 3
	}
	return Command{Argv: c.Argv[:start]}, c.Argv[start:]
}

// WithFlag adds one of the flags that all our commands have. A step that runs plain git, or asks for help, stays.
func (s Step) WithFlag(flag string) Step {
	_, args := Command{Argv: s.Argv}.split()
	if len(args) < 2 || args[0] != "zerg" || args[1] == "help" || slices.Contains(args, flag) {
		return s
	}
	end := slices.Index(s.Argv, "--")
	if end < 0 {
		end = len(s.Argv)
	}
	s.Argv = slices.Insert(slices.Clone(s.Argv), end, flag)
	return s
}
