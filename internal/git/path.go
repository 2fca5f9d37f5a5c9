package git

import "path/filepath"

// ConfiguredPath resolves a file name from a setting, which must mean the same
// in every directory of the work tree.
func (r *Repo) ConfiguredPath(name string) string {
	if name = expandHome(name); name == "" || filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.WorkTree, name)
}
