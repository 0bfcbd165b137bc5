//go:build unix

package agent

import (
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// tree is a process with all that it starts: a process group.
//
// The group's leader is a shell that waits on a pipe from this process. If
// this process dies, even by SIGKILL, the pipe closes and the shell ends the
// group. It also keeps the group's id from being reused until kill.
type tree struct {
	leader   *exec.Cmd
	lifeline io.Closer
}

func startTree(cmd *exec.Cmd) (*tree, error) {
	script := fmt.Sprintf(`trap '' INT HUP; read -r _; kill -s INT 0; sleep %.0f; kill -s KILL 0`, stopGrace.Seconds())
	leader := exec.Command("/bin/sh", "-c", script)
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := leader.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, err
	}
	t := &tree{leader, lifeline}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	if err := cmd.Start(); err != nil {
		t.kill()
		return nil, err
	}
	return t, nil
}

// interrupt asks the processes to leave. SIGTERM would leave Codex's tool call running.
func (t *tree) interrupt() { _ = syscall.Kill(-t.leader.Process.Pid, syscall.SIGINT) }

func (t *tree) kill() {
	_ = syscall.Kill(-t.leader.Process.Pid, syscall.SIGKILL)
	_ = t.lifeline.Close()
	_ = t.leader.Wait()
}
