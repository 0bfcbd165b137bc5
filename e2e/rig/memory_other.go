//go:build !linux

package rig

// CapMemory does nothing: only Linux can limit a process that is already running.
func (*Product) CapMemory(uint64) {}
