package rig

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// CapMemory makes the broker die if it grows by more than this before the test
// ends. A browser that the broker launches meanwhile would inherit the cap.
func (p *Product) CapMemory(growth uint64) {
	p.t.Helper()
	pid := p.BrokerPID()
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	must(p.t, "reading the broker's memory", err)
	var other, dataPages uint64
	_, err = fmt.Sscan(string(statm), &other, &other, &other, &other, &other, &dataPages)
	must(p.t, "reading the broker's memory", err)
	var before unix.Rlimit
	must(p.t, "reading the broker's limit", unix.Prlimit(pid, unix.RLIMIT_DATA, nil, &before))
	limit := unix.Rlimit{Cur: min(dataPages*uint64(os.Getpagesize())+growth, before.Max), Max: before.Max}
	must(p.t, "capping the broker's memory", unix.Prlimit(pid, unix.RLIMIT_DATA, &limit, nil))
	p.t.Cleanup(func() { _ = unix.Prlimit(pid, unix.RLIMIT_DATA, &before, nil) })
}
