package advice

import (
	"context"
	"slices"
	"strings"
)

// Call is one of our commands as it was given. Every hint that runs a command again is made from
// it, so that none loses a flag that says where or how.
type Call struct {
	// Name is the words after "git zerg".
	Name  []string
	Flags []Flag
	Args  []string
	// Takes reports whether the command has a flag of some name. Only a typed call has it.
	Takes func(flag string) bool
}

// Flag is a flag of a [Call], and the words that give it again.
type Flag struct {
	Name  string
	Words []string
	// IsSpent is set if it cannot be given again, as when it has read standard input.
	IsSpent bool
}

// NewCall starts the call that a caller in Go, or another of our commands, has made in effect.
func NewCall(name ...string) Call { return Call{Name: name} }

// Switch returns the call with a flag that takes no value, if that is on.
func (c Call) Switch(name string, on bool) Call {
	if on {
		c.Flags = append(slices.Clone(c.Flags), Flag{Name: name, Words: []string{"--" + name}})
	}
	return c
}

// Value returns the call with a flag and its value, unless that is empty.
func (c Call) Value(name, value string) Call {
	if value != "" {
		c.Flags = append(slices.Clone(c.Flags), Flag{Name: name, Words: []string{"--" + name, value}})
	}
	return c
}

// Without returns the call without some flags.
func (c Call) Without(names ...string) Call {
	c.Flags = slices.DeleteFunc(slices.Clone(c.Flags), func(f Flag) bool { return slices.Contains(names, f.Name) })
	return c
}

// Only returns the call with none of its flags but these.
func (c Call) Only(names ...string) Call {
	c.Flags = slices.DeleteFunc(slices.Clone(c.Flags), func(f Flag) bool { return !slices.Contains(names, f.Name) })
	return c
}

// Beside returns the call of another command that asks the same server.
func (c Call) Beside(name ...string) Call {
	return Call{Name: name, Flags: c.Only("repo", "api-url", "forge").Flags}
}

// Sync returns a sync that takes its trunk from the same repository as this call does.
func (c Call) Sync(flags ...string) Command { return c.Beside("sync").Only("repo").With(flags...) }

// With spells the call with more flags and their values, which replace those of the same names.
func (c Call) With(words ...string) Command {
	command := Zerg(c.Name...)
	for _, flag := range c.Flags {
		if !flag.IsSpent && !slices.ContainsFunc(words, func(word string) bool { return flagName(word) == flag.Name }) {
			command = command.With(flag.Words...)
		}
	}
	return command.With(words...).With(c.Args...)
}

// flagName returns the name of the flag that a word gives, or "".
func flagName(word string) string {
	if name, _, _ := strings.Cut(word, "="); strings.HasPrefix(name, "--") {
		return name[2:]
	}
	return ""
}

type callKey struct{}

// WithTyped returns a context that has the call from the command line.
func WithTyped(ctx context.Context, typed Call) context.Context {
	return context.WithValue(ctx, callKey{}, typed)
}

// Typed returns the call from the command line, of whichever command. It is empty for a caller in Go.
func Typed(ctx context.Context) Call {
	typed, _ := ctx.Value(callKey{}).(Call)
	return typed
}

// AsTyped returns the call from the command line if that is of the same command, and otherwise c.
func (c Call) AsTyped(ctx context.Context) Call {
	if typed := Typed(ctx); slices.Equal(typed.Name, c.Name) {
		return typed
	}
	return c
}

// Again is whichever command was typed, with other flags. It is for code that serves several commands.
type Again struct {
	// With is a flag to add, such as --update-refs, or empty. Needs stands for its value, if the user has to give one.
	With, Needs string
	// Without names the flags to leave out.
	Without []string
}

// Hint gives the command, after some that must come first. It is a remark if the
// command cannot be spelled, as for a caller in Go. The reason starts with "to" or "if".
func (a Again) Hint(ctx context.Context, why string, first ...Command) Hint {
	if again, ok := a.spell(ctx); ok {
		return Next(why, append(first, again)...)
	}
	text := "run the command again"
	if len(first) > 0 {
		text = "run `" + Next("", first...).CommandLine() + "`, and then the command again"
	}
	if a.With != "" {
		text += " with " + strings.TrimSpace(a.With+" "+a.Needs)
	}
	return Remark("%s, %s", why, text)
}

func (a Again) spell(ctx context.Context) (_ Command, possible bool) {
	typed := Typed(ctx)
	if typed.Takes == nil || a.With != "" && !typed.Takes(flagName(a.With)) {
		return Command{}, false
	}
	typed = typed.Without(flagName(a.With)).Without(a.Without...)
	command := typed.With(slices.DeleteFunc([]string{a.With, a.Needs}, func(word string) bool { return word == "" })...)
	command.Needs = a.Needs
	isSpent := func(f Flag) bool { return f.IsSpent }
	readsInput := slices.Contains(typed.Args, "-") || slices.ContainsFunc(typed.Flags, isSpent)
	return command, !readsInput
}
