//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// tieToParent ends the child with SIGTERM, on which git removes its lock files.
func tieToParent(cmd *exec.Cmd, ownSession bool) {
	cmd.SysProcAttr = termOnParentDeath()
	cmd.SysProcAttr.Setsid = ownSession
	cmd.Cancel = func() error {
		if ownSession { // its own children have not had our Ctrl-C either
			return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		}
		return cmd.Process.Signal(syscall.SIGTERM)
	}
}

// shield keeps signals that are meant for us or our process group from the child.
func shield(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
