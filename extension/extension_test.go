package extension

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tabrein/internal/version"
)

type manifest struct {
	Key         []byte
	Version     string
	Permissions []string
	Hosts       []string `json:"host_permissions"`
	Accessible  any      `json:"web_accessible_resources"`
	Scripts     any      `json:"content_scripts"`
	Connectable any      `json:"externally_connectable"`
}

func readManifest(t *testing.T, files fs.FS) (m manifest) {
	data, err := fs.ReadFile(files, manifestFile)
	if err != nil || json.Unmarshal(data, &m) != nil {
		t.Fatalf("%v: %s", err, data)
	}
	if m.Version != version.Number || m.Accessible != nil || m.Scripts != nil || m.Connectable != nil {
		t.Errorf("the manifest has another version, or lets pages near: %+v", m)
	}
	return m
}

func TestKeyFixesID(t *testing.T) {
	sum := sha256.Sum256(readManifest(t, embedded).Key)
	var id []byte
	for _, b := range sum[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&15)
	}
	if string(id) != ID {
		t.Errorf("the key gives %s", id)
	}
}

func TestWriteChangesOnlyWhatDiffers(t *testing.T) {
	dir := t.TempDir()
	var manifests []os.FileInfo
	for _, port := range []int{1, 2} {
		if err := Write(dir, Pairing{Port: port, Credential: []byte("secret")}); err != nil {
			t.Fatal(err)
		}
		info, _ := os.Stat(filepath.Join(dir, manifestFile))
		manifests = append(manifests, info)
	}
	readManifest(t, os.DirFS(dir))
	pairing, _ := os.ReadFile(filepath.Join(dir, "pairing.json"))
	if string(pairing) != `{"port":2,"credential":"c2VjcmV0","own":false}` || !os.SameFile(manifests[0], manifests[1]) {
		t.Errorf("pairing.json is %s, or the manifest was rewritten", pairing)
	}
}

func TestStoreBuildHoldsNoSecret(t *testing.T) {
	var packed bytes.Buffer
	if err := StoreZip(&packed); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	if err != nil {
		t.Fatal(err)
	}
	if m := readManifest(t, archive); m.Key != nil || m.Hosts != nil || slices.Contains(m.Permissions, "tabs") {
		t.Errorf("the manifest is %+v", m)
	}
	for _, file := range archive.File {
		if file.Name != manifestFile && !slices.Contains([]string{".js", ".css", ".html", ".png", ".LICENSE"}, filepath.Ext(file.Name)) {
			t.Errorf("it holds %s", file.Name)
		}
	}
}
