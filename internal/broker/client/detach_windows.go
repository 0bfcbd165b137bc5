package client

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// The broker gets a hidden console, which the agent CLIs that it runs inherit.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
