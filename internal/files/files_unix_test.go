//go:build unix

package files

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"tabrein/internal/fault"
)

func TestPipesAreNotFiles(t *testing.T) {
	dir := tree(t, t.TempDir(), "a.txt")
	path := filepath.Join(dir, "a.txt")
	s := New([]string{dir})
	wantKeys(t, s, "a.txt")

	must(t, os.Remove(path))
	must(t, syscall.Mkfifo(path, 0o600))
	wantKeys(t, s)
	wantKeys(t, New([]string{path}))
	wantRefusal(t, s, "a.txt", fault.UnreadableFile)
}
