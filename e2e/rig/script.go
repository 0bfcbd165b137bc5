package rig

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
)

// A Script is a [T] for a program that is not a test. It prints to standard error.
type Script struct {
	failed   atomic.Bool
	cleanups []func()
}

type fatal string

// Attempt runs f, and returns the message of a Fatalf in it as an error.
func (s *Script) Attempt(f func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case fatal:
			err = errors.New(string(r))
		default:
			panic(r)
		}
	}()
	f()
	return nil
}

// End runs the cleanups, last first.
func (s *Script) End() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		if err := s.Attempt(cleanup); err != nil {
			s.Errorf("%v", err)
		}
	}
	s.cleanups = nil
}

// Helper does nothing.
func (s *Script) Helper() {}

// Cleanup adds a function for [Script.End] to run.
func (s *Script) Cleanup(f func()) { s.cleanups = append(s.cleanups, f) }

// Failed reports whether Errorf was called.
func (s *Script) Failed() bool { return s.failed.Load() }

// Logf prints a line.
func (s *Script) Logf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

// Errorf prints a line and marks the script as failed.
func (s *Script) Errorf(format string, args ...any) {
	s.failed.Store(true)
	s.Logf(format, args...)
}

// Fatalf ends the enclosing [Script.Attempt].
func (s *Script) Fatalf(format string, args ...any) { panic(fatal(fmt.Sprintf(format, args...))) }
