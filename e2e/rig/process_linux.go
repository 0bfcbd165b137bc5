package rig

import (
	"os/exec"
	"syscall"
)

// endWithParent leaves nothing running after a test that panics or times out.
func endWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
