//go:build !windows

package browser

import (
	"os"
	"os/exec"
	"syscall"
)

// inherit gives the browser its pipe as descriptors 3 and 4, and a process
// group of its own, so that Ctrl-C reaches only the broker.
func inherit(cmd *exec.Cmd, commands, answers *os.File) error {
	cmd.ExtraFiles = []*os.File{commands, answers}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}
