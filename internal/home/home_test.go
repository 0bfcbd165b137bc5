package home

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"tabrein/internal/fault"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSetupAtOnceAgreesOnSecrets(t *testing.T) {
	dir := Dir(filepath.Join(t.TempDir(), "new", "tabrein"))
	var secrets [8]string
	var group sync.WaitGroup
	for i := range secrets {
		group.Go(func() {
			if err := dir.Setup(); err != nil {
				t.Error(err)
			}
			token, _ := dir.Token()
			credential, _ := dir.Credential()
			secrets[i] = token + string(credential)
		})
	}
	group.Wait()
	for _, s := range secrets {
		if s != secrets[0] || len(s) < credentialSize+minTokenLength {
			t.Fatalf("secrets differ or are short: %q", secrets)
		}
	}
}

func TestSetupMakesSecretsOwnerOnly(t *testing.T) {
	dir := Dir(t.TempDir())
	must(t, dir.Setup())
	paths := []string{string(dir), dir.Path(tokenFile), dir.Path(credentialFile)}
	for _, path := range paths {
		must(t, os.Chmod(path, 0o755))
	}
	must(t, dir.Setup())
	for _, path := range paths {
		if ok, err := OwnerOnly(path); !ok {
			t.Errorf("%s is open to others (%v)", path, err)
		}
	}
}

func TestSetupKeepsADamagedSecret(t *testing.T) {
	for _, name := range []string{tokenFile, credentialFile} {
		dir := Dir(t.TempDir())
		must(t, WriteFile(dir.Path(name), []byte("oops")))
		err := dir.Setup()
		if kept, _ := os.ReadFile(dir.Path(name)); !fault.Is(err, fault.StorageFailed) || string(kept) != "oops" {
			t.Errorf("%s: got %v, and the file holds %q", name, err, kept)
		}
	}
}

func TestLoad(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state", "list.json")
	var got []string
	if found, err := Load(path, 2, &got); found || err != nil {
		t.Errorf("a missing file gave %v, %v", found, err)
	}
	must(t, Save(path, 2, []string{"a"}))
	if found, err := Load(path, 2, &got); !found || err != nil || len(got) != 1 {
		t.Errorf("got %v, %v, %v", got, found, err)
	}
	if _, err := Load(path, 1, &got); err == nil || !strings.Contains(err.Error(), "newer tabrein") {
		t.Errorf("a newer file gave %v", err)
	}
	for _, text := range []string{"", `{"version":2,"data":["a"`, `{"data":[]}`, `{"version":2,"data":7}`} {
		must(t, WriteFile(path, []byte(text)))
		if _, err := Load(path, 2, &got); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%q gave %v", text, err)
		}
		must(t, SetAside(path))
	}
	if kept, _ := filepath.Glob(path + "*"); len(kept) != 4 {
		t.Errorf("set aside %q, want all four", kept)
	}
}

func TestFailedWriteLeavesNothingBehind(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "taken")
	must(t, WriteFile(filepath.Join(path, "inside"), nil))
	err := WriteFile(path, []byte("x"))
	if left, _ := os.ReadDir(folder); !fault.Is(err, fault.StorageFailed) || len(left) != 1 || strings.Contains(err.Error(), ".writing") {
		t.Errorf("got %v, leaving %v", err, left)
	}
}

func TestFullDiskSaysSo(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	err := storageFault("write", "token", os.WriteFile("/dev/full", []byte("x"), 0o600))
	if want := "storage_failed: cannot write token: no space left on device. Free some space"; !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}

func TestClientTokens(t *testing.T) {
	dir := Dir(t.TempDir())
	must(t, dir.RevokeToken("cursor"))
	var latest string
	for _, client := range []string{"codex", "cursor", "cursor"} {
		var err error
		latest, err = dir.IssueToken(client)
		must(t, err)
	}
	must(t, dir.RevokeToken("codex"))
	clients, err := dir.Clients()
	must(t, err)
	if len(clients) != 1 || clients["cursor"] != Digest(latest) {
		t.Errorf("got %v", clients)
	}
	if stored, _ := os.ReadFile(dir.Path(clientsFile)); bytes.Contains(stored, []byte(latest)) {
		t.Error("the token itself is stored")
	}
}
