package browser

import "testing"

// The protocol does not promise filePath, though Chromium on Linux gives it.
func TestADownloadWithoutAPathHasNotFailed(t *testing.T) {
	h := newRecorder()
	d := &direct{downloads: map[string]*download{"a": {Download{ID: "a", Name: "bill.csv"}, &tab{handler: h}}}}
	d.progressed(&message{Params: []byte(`{"guid": "a", "state": "completed"}`)})
	if got := next(t, "its end", h.downloads); got != (Download{ID: "a", Name: "bill.csv", Over: true}) {
		t.Errorf("it ended as %+v", got)
	}
}
