package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Several users may share a repository, and root may run a command in anyone's.
// So that all can go on working, our own folder gets the mode that git would give
// it, and whatever we make below it takes its mode and group from its parent.

// MakeOwnDir makes the folder of our files in a common git directory, if it is missing.
func MakeOwnDir(ctx context.Context, commonDir string) error {
	dir := filepath.Join(commonDir, "zerg")
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	config, _ := atGitDir(commonDir).readConfig(ctx) // with none to read, the parent's mode is all there is
	if err := MakeSharedDir(dir); err != nil {
		return err
	}
	if info, err := os.Stat(dir); err == nil {
		_ = os.Chmod(dir, config.sharedDirMode(info.Mode())) // some file systems have no modes
	}
	return nil
}

// makeOwnRefDirs gets in before a git that runs as root, whose folders the owner could not write to.
func (r *Repo) makeOwnRefDirs(updates []RefUpdate) {
	if os.Geteuid() != 0 || !r.hasRefFiles() {
		return
	}
	for _, u := range updates {
		if strings.HasPrefix(u.Name, OwnPrefix) && u.New != "" {
			_ = MakeSharedDir(filepath.Join(r.CommonDir, filepath.Dir(u.Name))) // or git reports why not
		}
	}
}

// sharedDirMode applies core.sharedRepository to the mode of a folder.
func (c Config) sharedDirMode(mode fs.FileMode) fs.FileMode {
	value := c.Get("core.sharedRepository")
	if exact, err := strconv.ParseUint(value, 8, 9); err == nil && exact > 2 {
		return fs.ModeSetgid | fs.FileMode(exact|exact&0o444>>2)
	}
	if value == "all" || value == "world" || value == "everybody" || value == "2" {
		return mode | fs.ModeSetgid | 0o775
	}
	if on, _ := c.Bool("core.sharedRepository", false); on || value == "group" {
		return mode | fs.ModeSetgid | 0o770
	}
	return mode
}

// MakeSharedDir is [os.MkdirAll], with [Share] for each folder that it makes.
func MakeSharedDir(dir string) error {
	err := os.Mkdir(dir, 0o777)
	if parent := filepath.Dir(dir); errors.Is(err, fs.ErrNotExist) && parent != dir {
		if err = MakeSharedDir(parent); err == nil {
			err = os.Mkdir(dir, 0o777)
		}
	}
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	Share(f)
	return f.Close()
}

// Share gives a file or folder that was just made the access that its parent
// folder has: the mode, the group and, if we are root, the owner. A read-only
// file stays so. What the system refuses is left as it is.
func Share(f *os.File) {
	parent, parentErr := os.Stat(filepath.Dir(f.Name()))
	info, err := f.Stat()
	if parentErr != nil || err != nil {
		return
	}
	mode := parent.Mode() & (fs.ModePerm | fs.ModeSetgid)
	if !info.IsDir() {
		mode &= 0o666
	}
	if info.Mode()&0o200 == 0 {
		mode &^= 0o222
	}
	setAccess(f, info, parent, mode)
}
