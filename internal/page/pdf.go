package page

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"tabrein/internal/fault"
	"tabrein/internal/outline"
)

const (
	pdfType    = "application/pdf"
	largestPDF = 50 << 20
)

// A PDFReader turns a PDF into text.
type PDFReader func(ctx context.Context, data []byte) (string, error)

// pdfNotice stands for Chrome's viewer, whose document is empty.
func pdfNotice(d *document) []line {
	if d.parent == nil {
		return []line{{text: "(a PDF: read gives its text)"}}
	}
	return []line{{text: "(a PDF: to read it, navigate to " + outline.OneLine(d.url, longestAddress) + ")"}}
}

var errNoPDF = fault.New(fault.UnreadableFile, "the site did not give the PDF a second time, and Chrome's viewer cannot be read",
	"Ask the person to save it and attach it.")

func (d *document) pdfLines(ctx context.Context, read PDFReader) ([]string, error) {
	size, err := askWithin[int](ctx, d, captureEndsIn, "fetchPDF", largestPDF)
	if err != nil {
		return nil, err
	}
	if size > largestPDF {
		return nil, fault.New(fault.TooLarge, fmt.Sprintf("the PDF is larger than %d MB", largestPDF>>20), "Look at it with screenshot.")
	}
	data := make([]byte, 0, max(size, 0))
	for done := 0; done < size; done += pieceSize {
		piece, err := ask[[]byte](ctx, d, "takePDF", pieceSize)
		if err != nil {
			return nil, err
		}
		data = append(data, piece...)
	}
	if !bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) {
		return nil, errNoPDF
	}
	text, err := read(ctx, data)
	return strings.Split(strings.Join(outline.Split(outline.Defang(text)), "\n"), "\n"), err
}

// Chrome takes a tab from an extension's debugger when the PDF viewer, itself an
// extension, starts in it. The tab can be attached again at once.
var (
	// ErrViewer ends a call that had sent nothing.
	ErrViewer = fault.New(fault.Interrupted, "Chrome let go of the tab to start its PDF viewer", "Take a snapshot.")
	// ErrViewerOpened ends an action that had.
	ErrViewerOpened = fault.New(fault.Interrupted, "that opened a PDF, and Chrome let go of the tab", "Take a snapshot before repeating it.")
)

// HasPDF reports whether the top document or a frame of it is a PDF.
func (p *Page) HasPDF() bool { return p.now().hasPDF }

// ExpectViewer says that the PDF viewer may still be starting in the tab.
func (p *Page) ExpectViewer() { p.update(func() { p.hasPDF = true }) }
