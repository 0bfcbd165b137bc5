// Package home keeps tabrein's config, secrets and state on disk. Start with
// [Open]; write with [WriteFile], or with [Save] for anything read back later.
package home

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"tabrein/internal/fault"
)

// Dir is the absolute path of a home folder, which may not exist yet.
type Dir string

// Open returns the folder that TABREIN_HOME names, or else the default one.
// It touches nothing on disk.
func Open() (Dir, error) {
	path := os.Getenv("TABREIN_HOME")
	if path == "" {
		base, err := os.UserConfigDir()
		if err != nil {
			return "", fault.New(fault.StorageFailed, "this user has no config folder: "+err.Error(), "Set TABREIN_HOME to a folder of your own.")
		}
		path = filepath.Join(base, "tabrein")
	}
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", storageFault("find", path, err)
	}
	return Dir(abs), nil
}

// Path names a file in the home.
func (d Dir) Path(elem ...string) string {
	return filepath.Join(append([]string{string(d)}, elem...)...)
}

// Make creates the home if it is missing, and makes it owner-only.
func (d Dir) Make() error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return storageFault("create", string(d), err)
	}
	if err := restrict(string(d), true); err != nil {
		return storageFault("protect", string(d), err)
	}
	return nil
}

// Setup writes whatever the home lacks. It keeps the config and the secrets,
// and is safe to run in several processes at once.
func (d Dir) Setup() error {
	return d.locked(func() error {
		for _, step := range []func() error{d.ensureConfig, d.ensureToken, d.ensureCredential} {
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	})
}

// locked runs change while no other process changes the home's secrets.
func (d Dir) locked(change func() error) error {
	if err := d.Make(); err != nil {
		return err
	}
	lock := flock.New(d.Path("setup.lock"))
	if err := lock.Lock(); err != nil {
		return storageFault("write", lock.Path(), err)
	}
	defer func() { _ = lock.Unlock() }()
	return change()
}

func notSetUp(path string) error {
	return fault.New(fault.StorageFailed, fmt.Sprintf("%s is missing", path), "Run `tabrein setup`.")
}
