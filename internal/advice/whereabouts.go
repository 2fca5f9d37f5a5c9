package advice

// Whereabouts says where the user is, and where the other branches are checked out.
type Whereabouts struct {
	Current string
	// Tops has the top of each work tree, by its branch.
	Tops map[string]string
}

// On returns commands for the current branch as they have to be run for the given one.
// Git does not switch to a branch that another work tree has, so they are then run there.
func (w Whereabouts) On(branch string, commands ...Command) (run []Command) {
	if branch == w.Current {
		return commands
	}
	if w.Tops[branch] == "" {
		return append([]Command{Git("switch", branch)}, commands...)
	}
	for _, command := range commands {
		run = append(run, command.In(w.Tops[branch]))
	}
	return run
}
