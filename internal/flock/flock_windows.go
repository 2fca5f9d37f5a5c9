package flock

import (
	"errors"

	"golang.org/x/sys/windows"
)

// farByte is the one byte that is locked. Windows bars others from reading a
// locked range, so it lies far past any contents.
func farByte() *windows.Overlapped { return &windows.Overlapped{OffsetHigh: 1 << 30} }

func lock(fd uintptr) error {
	const how = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	return windows.LockFileEx(windows.Handle(fd), how, 0, 1, 0, farByte())
}

func unlock(fd uintptr) error { return windows.UnlockFileEx(windows.Handle(fd), 0, 1, 0, farByte()) }

func isBusy(err error) bool { return errors.Is(err, windows.ERROR_LOCK_VIOLATION) }
