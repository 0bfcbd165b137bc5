package agent

import (
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// tree is a process with all that it starts: a job object, which Windows ends
// when its handle closes, and so also when this process dies.
type tree struct{ job windows.Handle }

func startTree(cmd *exec.Cmd) (*tree, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	t := &tree{job}
	if err := t.start(cmd); err != nil {
		t.kill()
		return nil, err
	}
	return t, nil
}

func (t *tree) start(cmd *exec.Cmd) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(t.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	if err := cmd.Start(); err != nil {
		return err
	}
	var err error
	if lost := cmd.Process.WithHandle(func(process uintptr) {
		err = windows.AssignProcessToJobObject(t.job, windows.Handle(process))
	}); lost != nil {
		err = lost
	}
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	return err
}

// interrupt ends the processes: without a console there is no gentler way.
func (t *tree) interrupt() { _ = windows.TerminateJobObject(t.job, 1) }

func (t *tree) kill() { _ = windows.CloseHandle(t.job) }
