//go:build unix

package e2e

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"tabrein/e2e/clis"
	"tabrein/e2e/mockmodel"
	"tabrein/e2e/rig"
	"tabrein/internal/broker"
	"tabrein/internal/broker/client"
	"tabrein/internal/chat"
	"tabrein/internal/fault"
	"tabrein/internal/home"
)

// applicant plays a model that applies on the practice page, with a file if
// it is given a key. It finds every ref in what the tools returned.
func applicant(address, file string) func(mockmodel.Turn) mockmodel.Reply {
	return func(turn mockmodel.Turn) mockmodel.Reply {
		click := func(name string) mockmodel.Reply {
			return mockmodel.Call("click", mockmodel.Args{"ref": turn.Ref(name)})
		}
		moves := []mockmodel.Reply{
			mockmodel.Call("navigate", mockmodel.Args{"url": address}),
			mockmodel.Call("fill", mockmodel.Args{"fields": []mockmodel.Args{
				{"ref": turn.Ref("First name"), "value": "Ada"},
				{"ref": turn.Ref("Last name"), "value": "Lovelace"},
				{"ref": turn.Ref("Email"), "value": "ada@example.test"},
				{"ref": turn.Ref("Country"), "value": "Norway"},
			}}),
			click("Years of experience"),
			click("2 to 5"),
		}
		if file != "" {
			moves = append(moves, mockmodel.Call("upload", mockmodel.Args{"ref": turn.Ref("Resume"), "files": []string{file}}))
		}
		moves = append(moves, click("Submit application"))
		switch n := len(turn.Results); {
		case n < len(moves):
			return moves[n]
		case strings.Contains(turn.Last(), "Application received"):
			return mockmodel.Say("You have applied.")
		}
		return mockmodel.Say("That went wrong: " + strings.Join(turn.Results, "\n---\n"))
	}
}

func wantApplication(t *testing.T, s *rig.Scene, output string, more ...string) {
	t.Helper()
	wantAll(t, output, "You have applied.")
	wantAll(t, s.Chrome.Tab("/practice").Text(), append(more, "Application received", "Lovelace", "ada@example.test", "Norway", "2 to 5")...)
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

// agentEnv is the environment of a command that runs a pinned CLI against model.
func agentEnv(t *testing.T, p *rig.Product, model *mockmodel.Model) []string {
	t.Helper()
	return slices.Concat(p.Env, clis.Env(t), model.Env())
}

// transcript collects what a command prints while it runs.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *transcript) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func TestClaudeCodeAsAnOutsideClient(t *testing.T) {
	t.Parallel()
	for _, transport := range []string{"stdio", "http"} {
		t.Run(transport, func(t *testing.T) {
			s := rig.Shared(t, rig.Extension, rig.Normal)
			s.Person.Answers(rig.Allow)
			server := rig.Args{"command": rig.Binary(t), "args": []string{"mcp"}}
			if transport == "http" {
				server = rig.Args{"type": "http", "url": s.URL("/mcp"), "headers": rig.Args{"Authorization": "Bearer " + s.Token()}}
			}
			config, _ := json.Marshal(rig.Args{"mcpServers": rig.Args{"tabrein": server}})
			cmd := exec.CommandContext(t.Context(), clis.Path(t, "claude"), "-p", "Apply for the job.",
				"--mcp-config", string(config), "--strict-mcp-config", "--tools", "", "--allowedTools", "mcp__tabrein__*")
			cmd.Dir, cmd.Env = t.TempDir(), agentEnv(t, s.Product, mockmodel.Start(t, applicant(s.URL("/practice"), "")))
			output, err := cmd.CombinedOutput()
			if err != nil {
				t.Fatalf("%v: %s", err, output)
			}
			wantApplication(t, s, string(output))
			wantAll(t, s.Person.Asked(1)[0], "Submit application", "Lovelace")
		})
	}
}

func resumeFile(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "ada cv.txt")
	if err := os.WriteFile(path, []byte("Ada Lovelace, analyst"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// The broker is already running, and knows nothing of the model or its key. It
// is not a shared one, since conversations and their sessions outlive a run.
func TestRunApplies(t *testing.T) {
	t.Parallel()
	s := rig.Private(t, rig.Options{Env: clis.Env(t)})
	runOnTerminal(t, s, "", `✗ Clicking "Submit application" was denied`, func() {
		// Meanwhile, another session's prompt goes to the panel and not here.
		s.Web.Page("/", `<form method=post action=/order><button>Order tulips</button></form>`)
		s.Open("/")
		s.Click("Order tulips").Fails("denied")
	})
	runOnTerminal(t, s, "1", "You have applied.", func() {})
	wantAll(t, s.Person.Asked(1)[0], "Order tulips")

	s.Person.Answers(rig.Allow)
	for _, name := range []string{"claude", "codex"} {
		runInPipe(t, s, name)
	}
}

func closePractice(s *rig.Scene) { s.Chrome.Tab("/practice").Close() }

// runInPipe has no terminal, so its prompts go to the panel.
func runInPipe(t *testing.T, s *rig.Scene, name string) {
	before := len(s.Person.Prompts())
	model := mockmodel.Start(t, applicant(s.URL("/practice"), "ada cv.txt"))
	cmd := s.Command(t.Context(), "run", "--agent", name, "--file", resumeFile(t), "Apply for the job.")
	var steps strings.Builder
	cmd.Env, cmd.Stderr = agentEnv(t, s.Product, model), &steps
	answer, err := cmd.Output()
	if err != nil || string(answer) != "You have applied.\n" {
		t.Fatalf("%s: %v: %s%s", name, err, answer, &steps)
	}
	wantApplication(t, s, string(answer), "ada cv.txt")
	wantAll(t, steps.String(), "✓ Filled 4 fields\n", `✓ Clicked "2 to 5"`, `✓ Uploaded "ada cv.txt" to "Resume"`, "700 tokens in, 140 out")
	// The tab was not handed over with the file, so the upload asks too.
	asked := s.Person.Asked(before + 2)[before:]
	wantAll(t, asked[0], "private data", "ada cv.txt")
	wantAll(t, asked[1], "Submit application")
	if key := model.Turns()[0].Key; key != mockmodel.Key {
		t.Errorf("%s sent the key %q", name, key)
	}
	closePractice(s)
}

func runOnTerminal(t *testing.T, s *rig.Scene, answer, want string, whileAsked func()) {
	cmd := s.Command(t.Context(), "run", "--agent", "claude", "Apply for the job.")
	cmd.Env = agentEnv(t, s.Product, mockmodel.Start(t, applicant(s.URL("/practice"), "")))
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	var screen transcript
	defer func() { t.Log(screen.String()) }()
	go func() { _, _ = io.Copy(&screen, terminal) }()
	rig.Until(t, "the prompt", func() bool { return strings.Contains(screen.String(), "[1] Allow once") })
	wantAll(t, screen.String(), "Claude Code", "Submit application", "Lovelace")
	whileAsked()

	// A prompt ignores what is typed in its first moments.
	rig.Until(t, "the answer to count", func() bool {
		_, _ = terminal.WriteString(answer + "\n")
		return strings.Contains(screen.String(), want)
	})
	if err := cmd.Wait(); err != nil || strings.Contains(screen.String(), "tulips") {
		t.Errorf("exit: %v; or the screen shows another session's prompt", err)
	}
	if sent := strings.Contains(s.Chrome.Tab("/practice").Text(), "Application received"); sent != (answer == "1") {
		t.Errorf("after the answer %q, submitted: %v", answer, sent)
	}
	closePractice(s)
}

// stuckRun starts `tabrein run` with a model that makes one call and then
// thinks for ever. It returns once the model is thinking.
func stuckRun(t *testing.T, p *rig.Product) (*exec.Cmd, *transcript, *mockmodel.Model) {
	t.Helper()
	model := mockmodel.Start(t, func(turn mockmodel.Turn) mockmodel.Reply {
		if len(turn.Results) == 0 {
			return mockmodel.Call("help", nil)
		}
		return mockmodel.Hang()
	})
	cmd, output := p.Command(t.Context(), "run", "--agent", "claude", "Think."), &transcript{}
	cmd.Env, cmd.Stdout, cmd.Stderr = agentEnv(t, p, model), output, output
	t.Cleanup(func() { t.Log(output) })
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	rig.Until(t, "the model to think", func() bool {
		return len(model.Turns()) == 2 && strings.Contains(output.String(), "Read the guide")
	})
	return cmd, output, model
}

// storedTurn reads the home's one conversation as the next broker would.
func storedTurn(t *testing.T, p *rig.Product) (story string) {
	t.Helper()
	store, err := chat.Open(chat.Options{Dir: home.Dir(p.Home)})
	if err != nil || len(store.List()) != 1 {
		t.Fatalf("want one conversation: %v", err)
	}
	c, _ := store.Get(store.List()[0].ID)
	for _, e := range c.Entries {
		story += e.Text + "\n"
	}
	return story
}

func TestRunStartsABrokerAndStopsOnCtrlC(t *testing.T) {
	t.Parallel()
	p := rig.Setup(t, rig.Options{Env: clis.Env(t)})
	t.Cleanup(func() { p.CLI("stop") })
	cmd, output, model := stuckRun(t, p)
	_ = cmd.Process.Signal(os.Interrupt)
	if cmd.Wait() == nil {
		t.Error("a stopped run exited 0")
	}
	wantAll(t, output.String(), "stopped: the task was stopped")
	rig.Until(t, "the CLI to hang up", func() bool { return model.Waiting() == 0 })
	p.CLI("stop").Must()
	wantAll(t, storedTurn(t, p), "Think.\nRead the guide\n", "Claude Code was stopped.")
}

func TestKilledBrokerEndsTheRun(t *testing.T) {
	t.Parallel()
	p := rig.Setup(t, rig.Options{Env: clis.Env(t)})
	p.Serve()
	cmd, output, model := stuckRun(t, p)
	wantAll(t, strings.Join(p.Processes(), "\n"), "--mcp-config")
	p.Kill()
	if cmd.Wait() == nil {
		t.Error("a cut run exited 0")
	}
	wantAll(t, output.String(), "interrupted: the broker went away")
	rig.Until(t, "the CLI to hang up and exit", func() bool { return model.Waiting() == 0 && len(p.Processes()) == 0 })
	wantAll(t, storedTurn(t, p), "Think.\nRead the guide\nThis turn was cut short")
}

func TestRunRefusals(t *testing.T) {
	t.Parallel()
	p := rig.Setup(t, rig.Options{Env: clis.Env(t)})
	p.Serve()
	p.CLI("run", "--agent", "clod", "Go.").Fails("invalid_input").Shows("claude")
	p.CLI("login", "clod").Fails("invalid_input").Shows("cursor")
	p.CLI("run", "--agent", "claude", " ").Fails("invalid_input").Shows("empty")
	p.CLI("run", "--agent", "claude", "--file", resumeFile(t), "--file", t.TempDir(), "Go.").Fails("no_such_file")

	// The token for /mcp is not enough to start a program or to answer a prompt.
	outsider, err := client.Forwarded(p.URL("/mcp"), p.Token())
	if err != nil {
		t.Fatal(err)
	}
	defer outsider.Close()
	if err := outsider.Do(t.Context(), broker.OpRun, broker.Run{Agent: "claude", Task: "Go."}, nil, nil); !fault.Is(err, fault.Denied) {
		t.Errorf("a run without proof: %v", err)
	}
	if left, _ := os.ReadDir(filepath.Join(p.Home, "chats")); len(left) > 0 {
		t.Errorf("refused runs left %v", left)
	}
	p.CLI("run", "--agent", "codex", "Go.").Fails("agent_signed_out").Shows("tabrein login codex")
}
