// Package flock takes exclusive kernel locks on open files. The kernel drops
// such a lock when its process dies, however it dies, so it is never stale.
//
// A lock belongs to the open file, not to the process: two opens of one path
// exclude each other even within a process.
package flock

import (
	"io/fs"
	"os"
)

// TryLock locks f, or reports false at once if another open file has the lock.
// Others can still read and write the file. Keep f reachable while it is
// locked: the garbage collector closes a file that is not.
func TryLock(f *os.File) (bool, error) {
	err := control(f, "lock", lock)
	if isBusy(err) {
		return false, nil
	}
	return err == nil, err
}

// Unlock releases the lock. Call it before Close: a child that has been forked
// but not yet executed shares the open file and would keep it locked.
func Unlock(f *os.File) error {
	return control(f, "unlock", unlock)
}

func control(f *os.File, op string, call func(fd uintptr) error) error {
	conn, err := f.SyscallConn()
	if err != nil {
		return err
	}
	if controlErr := conn.Control(func(fd uintptr) { err = call(fd) }); controlErr != nil {
		err = controlErr
	}
	if err != nil {
		return &fs.PathError{Op: op, Path: f.Name(), Err: err}
	}
	return nil
}
