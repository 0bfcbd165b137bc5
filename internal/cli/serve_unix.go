//go:build !windows

package cli

import (
	"os/signal"
	"syscall"
)

// neverSuspendOnRead makes a prompt of `tabrein serve &` fail, which denies it.
// The system would otherwise stop the whole broker for reading the terminal.
func neverSuspendOnRead() { signal.Ignore(syscall.SIGTTIN) }
