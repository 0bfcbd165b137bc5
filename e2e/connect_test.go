package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tabrein/e2e/clis"
	"tabrein/e2e/rig"
)

// Claude Code and Gemini connect to a server to list it. Codex lists its settings as it parsed them.
func TestConnectRealClients(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		client, program, file, settings, stdio, http string
	}{
		{
			"claude-code", "claude", ".claude.json", `{"mine": "stays"}`,
			`tabrein: .*tabrein mcp - . Connected`, `tabrein: http://.* - . Connected`,
		},
		{
			"codex", "codex", ".codex/config.toml", "# stays\nmodel = 'mine'\n",
			`tabrein +/.*tabrein +mcp +TABREIN_HOME=.*DISPLAY.* enabled`, `tabrein +http://.* enabled +Bearer token`,
		},
		{
			"gemini", "gemini", ".gemini/settings.json", "{\n  // stays\n  \"privacy\": {\"usageStatisticsEnabled\": false}\n}\n",
			`tabrein: .*tabrein mcp \(stdio\) - Connected`, `tabrein: http://.* \(http\) - Connected`,
		},
	} {
		t.Run(c.client, func(t *testing.T) {
			env := append(clis.Env(t), "GEMINI_CLI_TRUST_WORKSPACE=true", "NO_COLOR=1",
				"ANTHROPIC_API_KEY=dummy", "OPENAI_API_KEY=dummy", "GEMINI_API_KEY=dummy")
			user := strings.TrimPrefix(env[slices.IndexFunc(env, func(v string) bool { return strings.HasPrefix(v, "HOME=") })], "HOME=")
			p := rig.Setup(t, rig.Options{Env: env})
			p.Serve()
			file := filepath.Join(user, c.file)
			if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(c.settings), 0o600)); err != nil {
				t.Fatal(err)
			}
			// The client's environment has no TABREIN_HOME, so its entry must carry that.
			lists := func(want string) {
				t.Helper()
				cmd := exec.CommandContext(t.Context(), clis.Path(t, c.program), "mcp", "list")
				cmd.Env, cmd.Dir = env, user
				if out, err := cmd.CombinedOutput(); err != nil || !regexp.MustCompile(want).Match(out) {
					t.Fatalf("%s mcp list: %v, want %s in\n%s", c.program, err, want, out)
				}
			}

			p.CLI("connect", c.client).Must().Shows("Connected")
			lists(c.stdio)
			p.CLI("connect", c.client).Must().Shows("already connected")
			p.CLI("connect", c.client, "--http").Must()
			lists(c.http)
			p.CLI("setup", "--remove").Must()
			if after, _ := os.ReadFile(file); !strings.Contains(string(after), "stays") || strings.Contains(string(after), "/mcp") {
				t.Errorf("%s ended as\n%s", c.file, after)
			}
		})
	}
}
