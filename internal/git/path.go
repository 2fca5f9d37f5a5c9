package git

import (
	"os"
	"path/filepath"
	"strings"
)

// ConfiguredPath resolves a file name from a setting, which must mean the same
// in every directory of the work tree.
func (r *Repo) ConfiguredPath(name string) string {
	if name = expandHome(name); name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.WorkTree, name)
}

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	return path
}
