package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tabrein/e2e/rig"
)

func TestAttach(t *testing.T) {
	t.Parallel()
	config := t.TempDir()
	s := rig.Private(t, rig.Options{Mode: rig.Trust, Env: []string{"XDG_CONFIG_HOME=" + config}})
	authorize := rig.Args{"action": "authorize", "url": "http://there.test/"}
	s.Fails("no_browser", "attach", authorize).Shows("chrome://inspect")

	other := s.AnotherChrome()
	var version struct{ WebSocketDebuggerURL string }
	response, err := http.Get(other.Endpoint + "/json/version")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&version); err != nil {
		t.Fatal(err)
	}
	port, path, _ := strings.Cut(strings.TrimPrefix(version.WebSocketDebuggerURL, "ws://127.0.0.1:"), "/")
	if err := os.MkdirAll(filepath.Join(config, "chromium"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(config, "chromium", "DevToolsActivePort"), []byte(port+"\n/"+path), 0o600); err != nil {
		t.Fatal(err)
	}

	s.NewAgent().Fails("denied", "attach", authorize)
	s.Must("attach", rig.Args{"action": "status"}).Shows("not attached")
	s.Person.Answers(rig.Allow)
	s.Must("attach", authorize).Shows("there.test")
	s.Must("attach", rig.Args{"action": "revoke"})
	s.Must("attach", rig.Args{"action": "status"}).Shows("not attached")
	other.Tab("there.test").Sees("Done.")
}
