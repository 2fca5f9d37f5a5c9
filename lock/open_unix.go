//go:build unix

package lock

import "syscall"

const (
	noFollow = syscall.O_NOFOLLOW
	noBlock  = syscall.O_NONBLOCK // opening a named pipe would wait for a writer
)
