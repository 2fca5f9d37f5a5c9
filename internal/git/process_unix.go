//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// tieToParent ends the child with SIGTERM, on which git removes its lock files.
func tieToParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = termOnParentDeath()
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
}

// shield keeps signals that are meant for us or our process group from the child.
func shield(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
