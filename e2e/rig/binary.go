package rig

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
)

var binaryFolder string

// Root returns the folder of the checkout.
func Root() string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "..", "..")
}

// Binary returns the path of tabrein, which it builds on first use.
func Binary(t T) string {
	t.Helper()
	path, err := build()
	must(t, "building tabrein", err)
	return path
}

var build = sync.OnceValues(func() (path string, err error) {
	// `go test` reuses a result unless a file that the test looked at has changed.
	for _, folder := range []string{"cmd", "internal", "extension"} {
		_ = filepath.WalkDir(filepath.Join(Root(), folder), func(string, fs.DirEntry, error) error { return nil })
	}
	if binaryFolder, err = os.MkdirTemp("", "tabrein-bin"); err != nil {
		return "", err
	}
	path = filepath.Join(binaryFolder, "tabrein")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	cmd := exec.Command("go", "build", fmt.Sprintf("-race=%t", Racing()), "-o", path, "./cmd/tabrein")
	cmd.Dir = Root()
	if !Racing() {
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0") // as a release is built
	}
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return path, nil
})

// Racing reports whether the tests run under the race detector, as the binary then does.
func Racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func removeBinary() {
	if binaryFolder != "" {
		_ = os.RemoveAll(binaryFolder)
	}
}
