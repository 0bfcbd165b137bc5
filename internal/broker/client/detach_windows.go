package client

import (
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// The broker gets a hidden console, which the agent CLIs that it runs inherit.
// It leaves its starter's job, which a client may end with all that is in it.
func detached() *syscall.SysProcAttr {
	flags := uint32(windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW)
	if mayLeaveJob() {
		flags |= windows.CREATE_BREAKAWAY_FROM_JOB
	}
	return &syscall.SysProcAttr{CreationFlags: flags}
}

// mayLeaveJob asks first, since a process that tries to without leave does not start.
func mayLeaveJob() bool {
	var job windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	var pinner runtime.Pinner // its address is passed as a number
	pinner.Pin(&job)
	defer pinner.Unpin()
	err := windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&job)), uint32(unsafe.Sizeof(job)), nil)
	return err == nil && job.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_BREAKAWAY_OK != 0
}
