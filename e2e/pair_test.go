package e2e

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tabrein/e2e/rig"
	"tabrein/extension"
)

// installStoreBuild starts a Chrome with the store build, and opens its panel.
func installStoreBuild(t *testing.T, p *rig.Product) *rig.Page {
	dir := t.TempDir()
	var packed bytes.Buffer
	packErr := extension.StoreZip(&packed)
	archive, zipErr := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	if err := errors.Join(packErr, zipErr, os.CopyFS(dir, archive)); err != nil {
		t.Fatal(err)
	}
	chrome := p.AnotherChrome("--load-extension=" + dir)
	var id string
	rig.Until(t, "the worker", func() bool {
		for _, worker := range chrome.Targets("service_worker") {
			if strings.HasSuffix(worker.URL, "worker/main.js") {
				id = strings.Split(worker.URL, "/")[2]
			}
		}
		return id != ""
	})
	address := "chrome-extension://" + id + "/panel/panel.html"
	chrome.Open(address).Equals(`chrome.permissions.getAll().then(all => all.origins)`, []string{})

	// Nothing can click Chrome's own permission dialog here. Chrome skips it for
	// what was granted before, so the build runs once with all of that required.
	path := filepath.Join(dir, "manifest.json")
	manifest, _ := os.ReadFile(path)
	var wide map[string]any
	if err := json.Unmarshal(manifest, &wide); err != nil {
		t.Fatal(err)
	}
	wide["permissions"] = slices.Concat(wide["permissions"].([]any), wide["optional_permissions"].([]any))
	wide["host_permissions"] = wide["optional_host_permissions"]
	delete(wide, "optional_permissions")
	delete(wide, "optional_host_permissions")
	widened, _ := json.Marshal(wide)
	settings := chrome.Open("chrome://extensions")
	settings.Eval(`chrome.developerPrivate.updateProfileConfiguration({inDeveloperMode: true})`)
	for _, content := range [][]byte{widened, manifest} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		settings.Eval(`chrome.developerPrivate.reload('` + id + `', {populateErrorForUnpacked: true})`)
	}
	return chrome.Open(address)
}

func TestStoreBuildPairsByCode(t *testing.T) {
	t.Parallel()
	p := rig.Setup(t, rig.Options{})
	p.Serve()
	panel := installStoreBuild(t, p)
	panel.Sees("Pair with tabrein")
	panel.Eval(`document.querySelector('input[type=number]').select()`)
	panel.Type(fmt.Sprint(p.Port))
	panel.Click("Pair")
	panel.Sees("is waiting to pair")
	sidePanel{panel, t}.audit("pair")

	for _, answer := range []string{"n", "y"} {
		cmd := p.Command(t.Context(), "pair")
		in, inErr := cmd.StdinPipe()
		out, outErr := cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
			t.Fatal(err)
		}
		for lines := bufio.NewScanner(out); lines.Scan(); {
			if strings.Contains(lines.Text(), "press Pair") {
				panel.Click("Pair")
			} else if code := regexp.MustCompile(`\b\d{6}$`).FindString(lines.Text()); code != "" {
				panel.Sees(code)
				sidePanel{panel, t}.audit("pair-code")
				panel.Click("The codes match")
				_, _ = io.WriteString(in, answer+"\n")
			}
		}
		if err := cmd.Wait(); (err == nil) != (answer == "y") {
			t.Fatalf("after %q, pair ended with %v", answer, err)
		}
		if answer == "n" {
			panel.Sees("The pairing was refused")
		}
	}
	p.AwaitBrowser()
	p.Restart() // The id stays pinned.

	// With its narrower permissions it still holds a form that opens a new tab.
	p.Web.Page("/", `<form id=f method=post action=/commit target=_blank></form><button onclick="f.submit()">Next</button>`)
	agent := p.NewAgent()
	agent.Open("/").Must()
	clicked := agent.Start("click", rig.Args{"ref": agent.Ref("Next")})
	panel.Sees("Allow once")
	p.Kill()
	clicked()
	p.Web.Expect("/commit", 0)
}
