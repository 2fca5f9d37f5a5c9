package git

import (
	"os/exec"
	"syscall"
)

func tieToParent(*exec.Cmd, bool) {}

// shield keeps the console's Ctrl-C from the child.
func shield(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
