package rig

import (
	"os"
	"os/exec"
	"time"
)

// A process is a child whose output goes to a file.
type process struct {
	*os.Process
	exited chan struct{}
}

func spawn(cmd *exec.Cmd, log string) (*process, error) {
	out, err := os.OpenFile(log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer out.Close()
	cmd.Stdout, cmd.Stderr = out, out
	endWithParent(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &process{cmd.Process, make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

func (p *process) running() bool {
	if p == nil {
		return false
	}
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// end gives the process this long to exit by itself, and then kills it.
func (p *process) end(grace time.Duration) {
	if p == nil {
		return
	}
	select {
	case <-p.exited:
	case <-time.After(grace):
		_ = p.Kill()
		<-p.exited
	}
}
