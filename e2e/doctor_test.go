package e2e

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tabrein/e2e/clis"
	"tabrein/e2e/mockmodel"
	"tabrein/e2e/rig"
)

type check struct {
	Name, Cause, Fix string
	OK, Unused       bool
}

// doctor returns the checks that were made, and those of them that failed.
func doctor(t *testing.T, p *rig.Product) (all, failed []check) {
	t.Helper()
	r := p.CLI("doctor", "--json")
	var report struct {
		OK     bool
		Checks []check
	}
	if err := json.Unmarshal([]byte(r.Text), &report); err != nil {
		t.Fatalf("%v in\n%s", err, r.Text)
	}
	failed = slices.DeleteFunc(slices.Clone(report.Checks), func(c check) bool { return c.OK })
	if sound := len(failed) == 0; report.OK != sound || r.IsError == sound {
		t.Fatalf("the verdict or exit status does not fit the checks:\n%s", r.Text)
	}
	return report.Checks, failed
}

// A patient is a product with a user folder of its own, and no agent CLI on its PATH.
type patient struct {
	*rig.Product
	t    *testing.T
	user string
}

func newPatient(t *testing.T, o rig.Options) patient {
	user := t.TempDir()
	o.Env = append([]string{"HOME=" + user, "PATH=" + t.TempDir()}, o.Env...)
	return patient{rig.Setup(t, o), t, user}
}

func (p patient) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p patient) path(name string) string { return filepath.Join(p.Home, name) }

func (p patient) edit(path, old, with string) {
	p.t.Helper()
	text, err := os.ReadFile(path)
	p.must(err)
	if !strings.Contains(string(text), old) {
		p.t.Fatalf("%s has no %q", path, old)
	}
	p.must(os.WriteFile(path, []byte(strings.Replace(string(text), old, with, 1)), 0o600))
}

func (p patient) connectCursor(flags ...string) (file string) {
	p.CLI(append([]string{"connect", "cursor"}, flags...)...).Must()
	return filepath.Join(p.user, ".cursor", "mcp.json")
}

func TestDoctorNamesEachFault(t *testing.T) {
	t.Parallel()
	withCursor := t.TempDir()
	own := func(path string) rig.Options {
		return rig.Options{Link: rig.Own, Config: map[string]any{"browser_path": path}}
	}
	for _, c := range []struct {
		name              string
		options           rig.Options
		spoil             func(p patient)
		check, cause, fix string
	}{
		{name: "no home", check: "home", cause: "does not exist", fix: "tabrein up",
			spoil: func(p patient) { p.must(os.RemoveAll(p.Home)) }},
		{name: "home open to others", check: "home", cause: "open to other users", fix: "tabrein setup",
			spoil: func(p patient) { p.must(os.Chmod(p.Home, 0o755)) }},
		{name: "damaged token", check: "home", cause: "token is damaged", fix: "Move it away",
			spoil: func(p patient) { p.must(os.WriteFile(p.path("token"), nil, 0o600)) }},
		{name: "typo in the config", check: "config", cause: `unknown key "mood"`, fix: `"mode"`,
			spoil: func(p patient) { p.edit(p.path("config.toml"), "mode =", "mood =") }},
		{name: "port taken", check: "port", cause: "already in use", fix: "another `port`",
			spoil: func(p patient) {
				listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", p.Port))
				p.must(err)
				p.t.Cleanup(func() { listener.Close() })
			}},
		{name: "port changed under the broker", check: "port", cause: "the config now says", fix: "tabrein stop",
			spoil: func(p patient) {
				p.Serve()
				p.edit(p.path("config.toml"), fmt.Sprint("port = ", p.Port), fmt.Sprint("port = ", rig.FreePort(p.t)))
			}},
		{name: "no broker", check: "broker", cause: "not running", fix: "tabrein up", spoil: func(patient) {}},
		{name: "no browser", options: own(""), check: "browser", cause: "no Chrome", fix: "install", spoil: patient.Serve},
		{name: "browser that exits at once", options: own("/bin/false"), check: "page", cause: "browser", fix: "browser_path", spoil: patient.Serve},
		{name: "extension never loaded", check: "extension", cause: "not been loaded", fix: "Load unpacked", spoil: patient.Serve},
		{name: "extension of another version", check: "extension", cause: "holds version 9", fix: "tabrein setup",
			spoil: func(p patient) { p.edit(p.path("extension/manifest.json"), `"version": "`, `"version": "9`) }},
		{name: "extension of another home", check: "extension", cause: "another home", fix: "tabrein setup",
			spoil: func(p patient) {
				other := newPatient(p.t, rig.Options{})
				p.must(os.Rename(other.path("extension/pairing.json"), p.path("extension/pairing.json")))
			}},
		{name: "agent signed out", options: rig.Options{Env: append(clis.Env(t), "OPENAI_API_KEY=dummy", "ANTHROPIC_API_KEY=dummy")}, check: "agent codex", cause: "not signed in", fix: "login", spoil: func(patient) {}},
		{name: "agent's settings damaged", options: rig.Options{Env: []string{"PATH=" + withCursor}}, check: "agent cursor", cause: "cannot be read", fix: "Move that file away",
			spoil: func(p patient) {
				p.must(os.WriteFile(filepath.Join(withCursor, "cursor-agent"), []byte("#!/bin/sh\n"), 0o700))
				p.must(os.MkdirAll(p.path("cursor/.cursor"), 0o700))
				p.must(os.WriteFile(p.path("cursor/.cursor/cli-config.json"), []byte("{"), 0o600))
			}},
		{name: "tabrein moved", check: "client cursor", cause: "missing or not a program", fix: "tabrein connect cursor",
			spoil: func(p patient) { p.edit(p.connectCursor(), `"command": "`, `"command": "/old`) }},
		{name: "client's file damaged", check: "client cursor", cause: "mcp.json: line", fix: "Correct that file",
			spoil: func(p patient) { p.edit(p.connectCursor(), ",", "") }},
		{name: "client's token revoked", check: "client cursor", cause: "revoked", fix: "tabrein connect cursor --http",
			spoil: func(p patient) {
				p.connectCursor("--http")
				p.must(os.Remove(p.path("clients.json")))
			}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := newPatient(t, c.options)
			c.spoil(p)
			_, failed := doctor(t, p.Product)
			if !slices.ContainsFunc(failed, func(f check) bool {
				return f.Name == c.check && strings.Contains(f.Cause, c.cause) && strings.Contains(f.Fix, c.fix)
			}) {
				t.Errorf("want %s: %q, %q; got %+v", c.check, c.cause, c.fix, failed)
			}
		})
	}
}

func TestDoctorWithARealBrowser(t *testing.T) {
	t.Parallel()
	p := rig.Setup(t, rig.Options{Env: append(clis.Env(t), mockmodel.Start(t, nil).Env()...)})
	p.CLI("connect", "cursor").Must()
	p.Serve()
	p.StartChrome()
	all, failed := doctor(t, p)
	if len(failed) > 0 {
		t.Errorf("failed: %+v", failed)
	}
	for _, name := range []string{"home", "config", "port", "broker", "browser", "extension", "approvals", "page", "agent claude", "client cursor"} {
		if !slices.Contains(all, check{Name: name, OK: true}) {
			t.Errorf("%s did not pass: %+v", name, all)
		}
	}
	if sessions := p.Status().Sessions; slices.ContainsFunc(sessions, func(s map[string]any) bool { return s["name"] == "tabrein doctor" }) {
		t.Errorf("doctor left its session: %v", sessions)
	}
	if tabs := fmt.Sprint(p.Chrome.Tabs()); strings.Contains(tabs, "/practice") {
		t.Errorf("doctor left its tab: %s", tabs)
	}

	// The broker of a second home takes over the port, so the loaded extension is a stranger to it.
	p.Kill()
	second := newPatient(t, rig.Options{Config: map[string]any{"port": p.Port}})
	second.Port = p.Port
	second.Serve()
	rig.Until(t, "the extension to be refused", func() bool { return strings.Contains(second.CLI("status", "--json").Text, `"refusal"`) })
	if _, failed := doctor(t, second.Product); len(failed) != 1 || !strings.Contains(failed[0].Cause, "paired with another") {
		t.Errorf("with another home's extension: %+v", failed)
	}
	second.Kill()

	p.Chrome.Kill()
	p.Serve()
	if _, failed := doctor(t, p); len(failed) != 1 || !strings.Contains(failed[0].Fix, "Open Chrome") {
		t.Errorf("with Chrome closed: %+v", failed)
	}
}
