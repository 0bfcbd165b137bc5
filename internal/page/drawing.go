package page

import (
	"context"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"tabrein/internal/cdp"
)

// drawsFor is how long after its last action a tab goes on drawing at full rate.
const drawsFor = time.Minute

const redrawEvery = 400 * time.Millisecond

// keepDrawing has a tab in the background draw frames as one in view does.
// Unless something watches it, Chrome gives it about one a second, which
// stalls its animations and virtual lists, and hangs screenshots.
func (p *Page) keepDrawing(ctx context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawing != nil && p.drawing.Stop() {
		p.drawing.Reset(drawsFor)
		return
	}
	cdp.Send(ctx, p.tab, cdppage.StartScreencast, cdppage.StartScreencastParams{MaxWidth: 16, MaxHeight: 16, EveryNthFrame: 1 << 20})
	var timer *time.Timer
	timer = time.AfterFunc(drawsFor, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.drawing == timer {
			p.stopDrawing(context.Background())
		}
	})
	p.drawing = timer
}

// pauseDrawing undoes keepDrawing for input that needs no frames, each of which would slow it.
func (p *Page) pauseDrawing(ctx context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawing != nil {
		p.drawing.Stop()
		p.stopDrawing(ctx)
	}
}

// restartDrawing mends a screencast that has no effect, as one that begins just as a document commits may not.
func (p *Page) restartDrawing(ctx context.Context) {
	p.pauseDrawing(ctx)
	p.keepDrawing(ctx)
}

func (p *Page) stopDrawing(ctx context.Context) {
	p.drawing = nil
	cdp.Send(ctx, p.tab, cdppage.StopScreencast, proto.Empty{})
}

// insistOnDrawing asks for a frame again and again until stop is called. A
// screenshot waits for one, and a screencast that is already running draws a
// tab only when it changes.
func (p *Page) insistOnDrawing(ctx context.Context) (stop func()) {
	done, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-done:
				return
			case <-time.After(redrawEvery):
				p.restartDrawing(ctx)
			}
		}
	}()
	return func() {
		close(done)
		<-stopped
	}
}
