package git

import (
	"os"
	"path/filepath"
	"strings"
)

// ConfiguredPath resolves a file name from a setting, which must mean the same
// in every directory of the work tree.
func (r *Repo) ConfiguredPath(name string) string {
	rest, inHome := strings.CutPrefix(name, "~/")
	if home, err := os.UserHomeDir(); inHome && err == nil {
		return filepath.Join(home, rest)
	}
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.WorkTree, name)
}
