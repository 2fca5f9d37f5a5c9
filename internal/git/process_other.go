//go:build unix && !linux

package git

import "syscall"

func termOnParentDeath() *syscall.SysProcAttr { return &syscall.SysProcAttr{} }
