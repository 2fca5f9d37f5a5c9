package git

import (
	"context"
	"slices"
	"time"
)

// ConfigChange gives a key of the repository's own config a new value. An empty value is an absent key.
type ConfigChange struct {
	Key string `json:"key"`
	Old string `json:"old"`
	New string `json:"new"`
}

// Removal returns the changes that take away a branch's section, as `git branch -d` does.
func (c Config) Removal(branch string) (changes []ConfigChange) {
	for _, e := range c.sections["branch."+branch] {
		changes = append(changes, ConfigChange{Key: e.key, Old: e.value})
	}
	return changes
}

// ChangeConfig makes those of the changes that change anything.
func (r *Repo) ChangeConfig(ctx context.Context, changes ...ConfigChange) error {
	const few = 8
	changes = slices.DeleteFunc(slices.Clone(changes), func(c ConfigChange) bool { return c.Old == c.New })
	if len(changes) > few && r.changeBranchConfig(changes) == nil {
		return nil
	}
	for _, c := range changes {
		args := []string{"config", "--replace-all", "--", c.Key, c.New}
		if c.New == "" {
			args = []string{"config", "--unset-all", "--", c.Key}
		}
		if err := r.writeConfig(ctx, args); err != nil {
			return err
		}
	}
	return nil
}

// writeConfig tries again for a while, since git does not wait for another writer of the file.
func (r *Repo) writeConfig(ctx context.Context, args []string) (err error) {
	const absent, tries = 5, 8
	for try := range tries {
		if _, err = r.InOwnSession().Output(ctx, args...); err == nil || ExitCode(err) == absent {
			return nil
		}
		if ExitCode(err) < 0 {
			break
		}
		time.Sleep(4 * time.Millisecond << try)
	}
	return err
}
