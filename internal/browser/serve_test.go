package browser

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"tabrein/extension"
	"tabrein/internal/fault"
	"tabrein/internal/version"
)

const linkState = `JSON.stringify(notes.findLast(n => n.type == 'link'))`

func TestForeignOriginsAreRefused(t *testing.T) {
	set := must(NewSet(Options{Dir: t.TempDir(), Credential: credential}))
	for _, origin := range []string{"", "null", "http://evil.test", "chrome-extension://" + strings.Repeat("a", 32), "chrome-extension://" + extension.ID + ".evil.test"} {
		r, w := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/extension", nil), httptest.NewRecorder()
		r.Header.Set("Origin", origin)
		if set.ServeHTTP(w, r); w.Code != http.StatusForbidden {
			t.Errorf("%q got %d", origin, w.Code)
		}
	}
}

func setVersion(t *testing.T, number string) {
	old := version.Number
	t.Cleanup(func() { version.Number = old })
	version.Number = number
}

// loadUnpacked starts Chrome with the extension, and returns its id. It turns
// on developer mode, as a person must, or a reload would disable the extension.
func (r *rig) loadUnpacked(t *testing.T) string {
	r.startChrome(t, "--load-extension="+r.extensionDir())
	eval(t, r.personOpens(t, "chrome://extensions"), `chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})`)
	until(t, "the worker", func() bool { return len(r.targets(t, "worker/main.js")) > 0 })
	return strings.Split(r.targets(t, "worker/main.js")[0].URL, "/")[2]
}

// TestRefusalsAndUpgrade follows one extension through all that can keep it from its broker.
func TestRefusalsAndUpgrade(t *testing.T) {
	r := newRig(t, Extension)
	set, current := r.set.Load(), version.Number
	heard := make(chan []byte, 100)
	squatter := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		ws, err := websocket.Accept(w, req, &websocket.AcceptOptions{InsecureSkipVerify: true})
		if err != nil {
			return
		}
		_ = ws.Write(req.Context(), websocket.MessageBinary, []byte(`{"id":1,"method":"Tabrein.tabs"}`))
		for {
			_, data, err := ws.Read(req.Context())
			if err != nil {
				return
			}
			heard <- data
		}
	}))
	defer squatter.Close()

	// The folder starts as an older release left it.
	writeOld := func(port int, credential []byte) {
		setVersion(t, "0.0.1")
		check(t, extension.Write(r.extensionDir(), extension.Pairing{Port: port, Credential: credential}))
		version.Number = current
	}
	writeOld(squatter.Listener.Addr().(*net.TCPAddr).Port, credential)
	panel := r.openPanel(t, r.loadUnpacked(t))
	becomes(t, panel, linkState, "Another program")
	for range len(heard) {
		if data := <-heard; !bytes.HasPrefix(data, []byte(`{"protocol":1,"key":`)) {
			t.Errorf("the squatter got %q", data)
		}
	}

	writeOld(r.options.Port, []byte("another home's credential"))
	becomes(t, panel, linkState, "not the tabrein")
	until(t, "doctor's cause", func() bool { return strings.Contains(set.LastRefusal().Cause, "another tabrein home") })

	writeOld(r.options.Port, credential)
	becomes(t, panel, linkState, "version 0.0.1 and tabrein is "+current)
	if refusal := set.LastRefusal(); !strings.Contains(refusal.Cause, "0.0.1") || len(set.Surfaces()) > 0 {
		t.Errorf("the broker says %+v", refusal)
	}

	r.writeExtension(t, credential)
	until(t, "the extension to reload itself", func() bool { return len(set.Connected()) == 1 })
	if set.LastRefusal().Cause != "" || !set.Paired() {
		t.Errorf("still refused: %+v", set.LastRefusal())
	}
}

func TestStoreBuildPairsByCode(t *testing.T) {
	r := newRig(t, Extension)
	set := r.set.Load()
	var packed bytes.Buffer
	check(t, extension.StoreZip(&packed))
	check(t, os.CopyFS(r.extensionDir(), must(zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len())))))
	id := r.loadUnpacked(t)
	press := `line.postMessage({type: 'pair', port: ` + strconv.Itoa(r.options.Port) + `})`
	panel := r.openPanel(t, id)
	becomes(t, panel, linkState, "unpaired")
	if origins := eval(t, panel, `chrome.permissions.getAll().then(p => p.origins)`); origins != "[]" {
		t.Errorf("before pairing it has access to %s", origins)
	}

	// Nothing can click Chrome's own permission dialog here. Chrome skips it for
	// what was granted before, so the build runs once with all of that required.
	manifestPath := filepath.Join(r.extensionDir(), "manifest.json")
	manifest := must(os.ReadFile(manifestPath))
	var wide map[string]any
	check(t, json.Unmarshal(manifest, &wide))
	wide["permissions"] = slices.Concat(wide["permissions"].([]any), wide["optional_permissions"].([]any))
	wide["host_permissions"] = wide["optional_host_permissions"]
	delete(wide, "optional_permissions")
	delete(wide, "optional_host_permissions")
	settings := r.personOpens(t, "chrome://extensions")
	for _, content := range [][]byte{must(json.Marshal(wide)), manifest} {
		check(t, os.WriteFile(manifestPath, content, 0o600))
		eval(t, settings, `chrome.developerPrivate.reload('`+id+`', {populateErrorForUnpacked: true})`)
	}
	panel = r.openPanel(t, id)
	eval(t, panel, press)
	becomes(t, panel, linkState, "first")

	for _, confirm := range []bool{false, true} {
		ctx, decline := context.WithCancel(within(t))
		codes, done := make(chan string), make(chan error)
		go func() { done <- set.Pair(ctx, func(_, code string) { codes <- code }) }()
		until(t, "pairing to open", func() bool { _, _, ok := set.admit("chrome-extension://" + id); return ok })
		eval(t, panel, press)
		code := next(t, "the code", codes)
		becomes(t, panel, linkState, `"code":"`+code)
		eval(t, panel, `line.postMessage({type: 'pair-confirm'})`)
		if confirm {
			check(t, set.ConfirmPair(code))
			check(t, next(t, "the outcome", done))
		} else if set.ConfirmPair("another") == nil {
			t.Error("another code was taken")
		}
		decline()
		if !confirm {
			err := next(t, "the outcome", done)
			if _, _, pinned := set.admit("chrome-extension://" + id); pinned || !fault.Is(err, fault.Denied) {
				t.Fatalf("declining gave %v; pinned: %v", err, pinned)
			}
		}
	}
	becomes(t, panel, linkState, `"connected"`)

	set = r.restart()
	until(t, "the pinned extension", func() bool { return len(set.Connected()) == 1 })
	t.Run("pop-ups", func(t *testing.T) { testPopups(t, r, set.Connected()[0]) })
	t.Run("downloads", func(t *testing.T) { testDownloads(t, r, set.Connected()[0]) })
}
