package cli

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tabrein": func() { os.Exit(Main()) }})
}

// TestScripts runs testdata/*.txtar. Each script has its own $HOME, and a
// $TABREIN_HOME whose config sets only a free port, $PORT.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup:               setUpScript,
	})
}

func setUpScript(env *testscript.Env) error {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	port := l.Addr().(*net.TCPAddr).Port
	if err := l.Close(); err != nil {
		return err
	}
	dir := filepath.Join(env.WorkDir, "tabrein")
	env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
	env.Setenv("TABREIN_HOME", dir)
	env.Setenv("PORT", strconv.Itoa(port))
	env.Setenv("BIN", filepath.SplitList(env.Getenv("PATH"))[0]) // holds tabrein alone
	// Under -race, a process otherwise sleeps for a second before it exits.
	env.Setenv("GORACE", "atexit_sleep_ms=0")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "config.toml"), fmt.Appendf(nil, "port = %d\n", port), 0o600)
}
