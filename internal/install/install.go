// Package install puts tabrein into other programs' settings, and takes it out
// again. Start with [Here], then [Client.Connect] or [Installation.Autostart].
package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"tabrein/internal/fault"
	"tabrein/internal/home"
)

const (
	serverName   = "tabrein"
	homeVariable = "TABREIN_HOME"
)

// Installation is one copy of tabrein with one home, and where its user keeps settings.
type Installation struct {
	Dir     home.Dir
	Program string // the full path of tabrein; a desktop application's PATH is not the shell's

	system   string // a GOOS
	user     string // the user's home folder
	settings string // the user's config folder
}

// Here describes the running program, using the home dir.
func Here(dir home.Dir) (Installation, error) {
	in := Installation{Dir: dir, system: runtime.GOOS}
	var err error
	if in.user, err = os.UserHomeDir(); err == nil {
		in.settings, err = os.UserConfigDir()
	}
	if err != nil {
		return in, fault.New(fault.StorageFailed, "cannot find your settings: "+err.Error(), "Run this from a login shell.")
	}
	if in.Program, err = os.Executable(); err != nil {
		return in, fault.New(fault.StorageFailed, "cannot find tabrein's own file: "+err.Error(), "Run it by its full path.")
	}
	// A package manager's link on PATH outlives the versioned file behind it.
	if link, ok := in.onPath(); ok {
		in.Program = link
	}
	return in, nil
}

func (in Installation) onPath() (string, bool) {
	path, err := exec.LookPath(serverName)
	return path, err == nil && sameFile(path, in.Program)
}

// plainHome is the home that tabrein picks when a client starts it. Clients
// pass on few variables, so XDG_CONFIG_HOME cannot be counted on.
func (in Installation) plainHome() string {
	if in.system == "linux" {
		return filepath.Join(in.user, ".config", serverName)
	}
	return filepath.Join(in.settings, serverName)
}

// carriedHome is what TABREIN_HOME must be set to, or "" if it need not be.
func (in Installation) carriedHome() string {
	if string(in.Dir) == in.plainHome() {
		return ""
	}
	return string(in.Dir)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(first, second)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
