package lock

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// place is where a feature's lock files live.
type place struct {
	feature             string
	gate, guard, marker string
}

func locate(scope Scope, warn func(string)) (place, error) {
	feature, err := ResolveFeature(scope, warn)
	if err != nil {
		return place{}, err
	}
	if scope.CommonDir == "" {
		return place{}, failure.Usage.Errorf("cannot lock feature %q: no git directory was given", feature)
	}
	stem := filepath.Join(scope.CommonDir, "zerg", "locks", feature)
	p := place{feature: feature, gate: stem + ".gate", guard: stem + ".guard", marker: stem + ".lock"}
	if scope.WorkTree != "" && sharesWithZERG(scope.WorkTree, feature, warn) {
		p.marker = filepath.Join(scope.WorkTree, ".gsd", "specs", feature, ".lock")
	}
	// A child that joins reads the path from the guard, in another directory.
	p.marker, err = filepath.Abs(p.marker)
	return p, err
}

// sharesWithZERG reports whether the marker belongs in .gsd/specs/<feature>.
// A repository can commit a symlink at any step of that path, and following it
// would overwrite and delete a file elsewhere.
func sharesWithZERG(workTree, feature string, warn func(string)) bool {
	dir := workTree
	for depth, name := range []string{".gsd", "specs", feature} {
		dir = filepath.Join(dir, name)
		info, err := os.Lstat(dir)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return depth > 0
		case err != nil:
			return true // reading the marker will report the cause
		case info.Mode().IsRegular() && depth == 0:
			return false
		case !info.IsDir():
			warn(fmt.Sprintf("%s is not a real folder, so this lock is not shared with ZERG", dir))
			return false
		}
	}
	return true
}
