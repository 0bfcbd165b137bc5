// Package clis gives tests the real agent CLIs, at the versions that the lock
// file beside it pins. Install them with `npm ci --prefix e2e/clis`.
//
// Use [Env] for any process that may start one, so that a test never meets the
// developer's own CLI, settings or login.
package clis

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Path returns the full path of "claude", "codex" or "gemini".
func Path(t testing.TB, name string) string {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(here), "node_modules", ".bin", name)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%s is not installed for tests; run `npm ci --prefix e2e/clis`: %v", name, err)
	}
	return path
}

// Env returns a whole environment: a scratch home, and a PATH that starts with
// the pinned CLIs. It holds no key; mockmodel's Env adds dummy ones.
func Env(t testing.TB) []string {
	t.Helper()
	node, err := exec.LookPath("node")
	if err != nil {
		t.Fatalf("the agent CLIs need Node.js: %v", err)
	}
	home, bin := t.TempDir(), t.TempDir()
	links := map[string]string{"node": node}
	for _, name := range []string{"claude", "codex", "gemini"} {
		links[name] = Path(t, name)
	}
	for name, target := range links {
		if err := os.Symlink(target, filepath.Join(bin, name)); err != nil {
			t.Fatal(err)
		}
	}
	return []string{
		"HOME=" + home,
		"PATH=" + bin + ":/usr/bin:/bin",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"DISABLE_AUTOUPDATER=1",
	}
}
