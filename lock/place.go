package lock

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/git-zerg/git-zerg/internal/failure"
)

// place is where a feature's lock files live.
type place struct {
	feature, commonDir  string
	gate, guard, marker string
	inWorkTree          bool   // set if the marker is ZERG's, where git add would find it
	otherWorkTree       string // set if the feature is that of a branch which is checked out there
}

func locate(scope Scope, warn func(Notice)) (place, error) {
	feature, err := ResolveFeatureWith(scope, Options{Notify: warn})
	if err != nil {
		return place{}, err
	}
	if scope.CommonDir == "" {
		return place{}, failure.Usage.Errorf("cannot lock feature %q: no git directory was given", feature)
	}
	return placeFor(scope.CommonDir, scope.WorkTree, feature, warn)
}

// locateBranch finds the lock of another branch than ours. workTree is empty unless it is checked out.
func locateBranch(commonDir, workTree, branch string, warn func(Notice)) (place, error) {
	feature, err := currentFeature(workTree, warn)
	if err != nil {
		return place{}, err
	}
	p, err := placeFor(commonDir, workTree, cmp.Or(feature, encodeBranch(branch)), warn)
	p.otherWorkTree = workTree
	return p, err
}

func placeFor(commonDir, workTree, feature string, warn func(Notice)) (p place, err error) {
	p = placeIn(commonDir, feature)
	if workTree != "" && sharesWithZERG(workTree, feature, warn) {
		p.marker, p.inWorkTree = filepath.Join(workTree, ".gsd", "specs", feature, ".lock"), true
	}
	// A child that joins reads the path from the guard, in another directory.
	p.marker, err = filepath.Abs(p.marker)
	return p, err
}

const guardSuffix = ".guard"

func placeIn(commonDir, feature string) place {
	stem := filepath.Join(locksDir(commonDir), feature)
	return place{
		feature: feature, commonDir: commonDir,
		gate: stem + ".gate", guard: stem + guardSuffix, marker: stem + ".lock",
	}
}

func locksDir(commonDir string) string { return filepath.Join(commonDir, "zerg", "locks") }

// sharesWithZERG reports whether the marker belongs in .gsd/specs/<feature>.
// A repository can commit a symlink at any step of that path, and following it
// would overwrite and delete a file elsewhere.
func sharesWithZERG(workTree, feature string, warn func(Notice)) bool {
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
			warn(NoticeNotShared.Noticef("%s is not a real folder, so this lock is not shared with ZERG", dir))
			return false
		}
	}
	return true
}
