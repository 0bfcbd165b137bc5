// Package widgets serves pages made of real widget libraries, one page for each
// file in pages/. Every page has window.state(), which returns what the library
// itself holds. `make widgets` bundles them.
package widgets

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Handler serves /mui.html, /select2.html and so on.
func Handler(t testing.TB) http.Handler {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	dist := filepath.Join(filepath.Dir(here), "dist")
	if _, err := os.Stat(dist); err != nil {
		t.Fatalf("the widget pages are not bundled; run `make widgets`: %v", err)
	}
	return http.FileServer(http.Dir(dist))
}
