package page

import (
	"context"
	"encoding/base64"
	"fmt"

	proto "github.com/chromedp/cdproto/cdp"
	cdpio "github.com/chromedp/cdproto/io"
	cdppage "github.com/chromedp/cdproto/page"

	"tabrein/internal/cdp"
	"tabrein/internal/fault"
	"tabrein/internal/files"
)

// PDF prints the page, with its secrets blanked as in a screenshot.
func (p *Page) PDF(ctx context.Context, landscape bool) (data []byte, err error) {
	_, err = p.call(ctx, func(ctx context.Context) (Report, error) {
		r, err := p.read(ctx, false)
		if err != nil {
			return Report{}, err
		}
		return Report{}, p.blanked(ctx, r.doc, func() error {
			printed, err := answer(ctx, p, captureEndsIn, cdp.Send(ctx, p.tab, cdppage.PrintToPDF, cdppage.PrintToPDFParams{
				Landscape: new(landscape), PrintBackground: new(true), TransferMode: cdppage.PrintToPDFTransferModeReturnAsStream,
			}))
			if err == nil {
				data, err = p.drain(ctx, printed.Stream)
			}
			return err
		})
	})
	return data, err
}

var readStream = proto.Command[cdpio.ReadParams, struct {
	Data    string `json:"data"`
	Encoded bool   `json:"base64Encoded"`
	EOF     bool   `json:"eof"`
}]{Method: cdpio.CommandRead}

// drain reads one of Chrome's streams to its end, which must come within
// what a session can read back as a file.
func (p *Page) drain(ctx context.Context, stream cdpio.StreamHandle) (data []byte, err error) {
	defer cdp.Send(context.WithoutCancel(ctx), p.tab, cdpio.Close, cdpio.CloseParams{Handle: stream})
	for {
		chunk, err := command(ctx, p, p.tab, readStream, cdpio.ReadParams{Handle: stream, Size: 1 << 20})
		if err == nil && chunk.Encoded {
			data, err = base64.StdEncoding.AppendDecode(data, []byte(chunk.Data))
		} else {
			data = append(data, chunk.Data...)
		}
		if len(data) > files.MaxSize {
			return nil, fault.New(fault.TooLarge, fmt.Sprintf("the file is over %d MB", files.MaxSize>>20), "Try a shorter page or trace.")
		}
		if err != nil || chunk.EOF {
			return data, err
		}
	}
}
