package cli

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"tabrein/internal/broker/client"
	"tabrein/internal/home"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tabrein": func() { os.Exit(Main()) }})
}

// TestScripts runs testdata/*.txtar. Each script has its own $HOME, and a
// $TABREIN_HOME whose config sets only a free port, $PORT. Its broker is
// stopped when it ends.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup:               setUpScript,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"await-broker": awaitBroker, "append": appendLine},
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
	env.Defer(func() { _ = client.Local(home.Dir(dir)).Stop(context.Background()) })
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "config.toml"), fmt.Appendf(nil, "port = %d\n", port), 0o600)
}

// awaitBroker waits for a `tabrein serve &` to answer.
func awaitBroker(ts *testscript.TestScript, _ bool, _ []string) {
	c := client.Local(home.Dir(ts.Getenv("TABREIN_HOME")))
	defer c.Close()
	_, err := c.Status(context.Background())
	for deadline := time.Now().Add(time.Minute); err != nil && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		_, err = c.Status(context.Background())
	}
	ts.Check(err)
}

// appendLine is `append FILE LINE`.
func appendLine(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(ts.ReadFile(args[0])+args[1]+"\n"), 0o600))
}
