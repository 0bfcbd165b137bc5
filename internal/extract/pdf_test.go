//go:build !race

// Compiling the engine takes ten times as long under the race detector, so
// `make test` runs this file without it.

package extract

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tabrein/internal/fault"
)

// plainPDF has this many pages that say "Hi". PDFium rebuilds its missing index.
func plainPDF(pages int) []byte {
	var kids, objects strings.Builder
	for i := range pages {
		fmt.Fprintf(&kids, "%d 0 R ", i+4)
		fmt.Fprintf(&objects, "%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 3 0 R>> endobj\n", i+4)
	}
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Count %d/Kids[%s]>> endobj\n"+
		"3 0 obj <</Length 32>> stream\nBT /F1 9 Tf 9 9 Td (Hi) Tj ET   \nendstream endobj\n%strailer <</Root 1 0 R>>\n", pages, &kids, &objects)
}

func TestCompiledPDFEngine(t *testing.T) {
	cache := t.TempDir()
	golden(t, "cv.pdf", cache)
	if engineIsCompiled(cache) {
		t.Error("a short PDF waited for the compiler")
	}
	result, err := Document(t.Context(), "a", plainPDF(shortPages+1), cache)
	if err != nil || strings.Count(result.Text, "Hi") != shortPages+1 || !engineIsCompiled(cache) {
		t.Fatalf("got %q, %v", result.Text, err)
	}

	for _, name := range []string{"cv.pdf", "report.pdf"} {
		golden(t, name, cache)
	}
	form := strings.Replace(string(plainPDF(1)), "/Contents", "/Annots[<</Subtype/Widget/FT/Tx/T(City)/V(Bergen)/Rect[0 0 9 9]>>]/Contents", 1)
	if result, err := Document(t.Context(), "a", []byte(form), cache); result.Text != "Hi\n\n- City: Bergen" {
		t.Errorf("a filled form gave %q, %v", result.Text, err)
	}
	refused(t, fixture(t, "locked.pdf"), cache, fault.UnreadableFile, "password")
	refused(t, fixture(t, "scan.pdf"), cache, fault.UnreadableFile, "scan")
	refused(t, fixture(t, "report.pdf")[:2000], cache, fault.UnreadableFile, "damaged")
	refused(t, plainPDF(maxPages+1), cache, fault.TooLarge, "pages")

	ctx, cancel := context.WithDeadline(t.Context(), time.Now())
	defer cancel()
	if _, err := Document(ctx, "a", plainPDF(maxPages), cache); !fault.Is(err, fault.Timeout) || !engineIsCompiled(cache) {
		t.Errorf("out of time: %v", err)
	}

	stored, _ := filepath.Glob(filepath.Join(engineCache(cache), "*", "*"))
	if len(stored) != 1 || os.Truncate(stored[0], 1<<20) != nil {
		t.Fatal("cannot damage the cache:", stored)
	}
	golden(t, "report.pdf", cache)
}
