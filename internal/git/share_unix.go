//go:build unix

package git

import (
	"io/fs"
	"os"
	"syscall"
)

func setAccess(f *os.File, info, parent fs.FileInfo, mode fs.FileMode) {
	have, haveOK := info.Sys().(*syscall.Stat_t)
	want, wantOK := parent.Sys().(*syscall.Stat_t)
	if !haveOK || !wantOK {
		return
	}
	if os.Geteuid() == 0 && have.Uid != want.Uid {
		_ = f.Chown(int(want.Uid), int(want.Gid))
	} else if have.Gid != want.Gid && f.Chown(-1, int(want.Gid)) != nil {
		return // the mode is meant for another group than the file's
	}
	if info.Mode()&^fs.ModeDir != mode {
		_ = f.Chmod(mode)
	}
}
