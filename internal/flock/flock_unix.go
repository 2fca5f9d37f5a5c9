//go:build unix

package flock

import (
	"errors"

	"golang.org/x/sys/unix"
)

func lock(fd uintptr) error { return flock(fd, unix.LOCK_EX|unix.LOCK_NB) }

func unlock(fd uintptr) error { return flock(fd, unix.LOCK_UN) }

func isBusy(err error) bool { return errors.Is(err, unix.EWOULDBLOCK) }

func flock(fd uintptr, how int) error {
	for {
		if err := unix.Flock(int(fd), how); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
