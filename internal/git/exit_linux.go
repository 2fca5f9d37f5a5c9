package git

import (
	"os"

	"golang.org/x/sys/unix"
)

// awaitExit parks the goroutine until a child has ended, where the kernel can tell that to Go's poller.
//
// A plain wait is a system call, which keeps its share of GOMAXPROCS until the runtime notices, up to
// 20 ms later. On two cores, two such waits stop all else, even the goroutines that give those gits their input.
func awaitExit(child *os.Process) {
	fd, err := unix.PidfdOpen(child.Pid, unix.PIDFD_NONBLOCK)
	if err != nil {
		return
	}
	handle := os.NewFile(uintptr(fd), "pidfd")
	defer handle.Close()
	if conn, err := handle.SyscallConn(); err == nil {
		_ = conn.Read(func(uintptr) (hasEnded bool) { // after any failure, the plain wait still follows
			ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			return ready != 0
		})
	}
}
