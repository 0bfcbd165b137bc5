package session

import (
	"context"
	"errors"
	"time"

	"tabrein/internal/fault"
	"tabrein/internal/page"
)

// Chrome refuses the debugger for a moment while its PDF viewer starts, and has no event for the end of that.
const (
	viewerPause    = 100 * time.Millisecond
	viewerAttempts = 30
)

// outlastViewer runs work, and takes the tab back if Chrome's PDF viewer ends
// control of it meanwhile. Work that had sent input is not repeated.
func (t *Tab) outlastViewer(ctx context.Context, s *Session, p *page.Page, work func(context.Context, *page.Page) (page.Report, error)) (*page.Page, page.Report, error) {
	report, err := work(ctx, p)
	acted := false
	for range viewerAttempts {
		if acted = acted || errors.Is(err, page.ErrViewerOpened); !errors.Is(err, page.ErrViewer) && !errors.Is(err, page.ErrViewerOpened) {
			break
		}
		select {
		case <-time.After(viewerPause):
		case <-ctx.Done():
			return p, report, err
		}
		again, refusal := t.attach(ctx, s)
		switch {
		case fault.Is(refusal, fault.Blocked):
		case refusal != nil:
			return p, report, err
		case acted:
			p = again
			p.ExpectViewer()
			report, err = p.Show(ctx, false)
			report.Notes = append(report.Notes, "a PDF opened, which ended the action and any earlier refs in this tab")
		default:
			p = again
			p.ExpectViewer()
			report, err = work(ctx, p)
		}
	}
	return p, report, err
}

// regain takes back a tab that Chrome let go of, without waiting for a call,
// so that the requests of a page that showed a PDF pass the gate again. It
// needs the lock.
func (t *Tab) regain(s *Session, lost *page.Page) {
	turn, err := t.queue.join()
	if err != nil {
		return // the calls that wait will do it
	}
	go func() {
		defer turn.leave()
		ctx, cancel := context.WithTimeout(context.Background(), viewerAttempts*viewerPause+releaseLimit)
		defer cancel()
		// Anything else that bars a tab stays, and calls would queue behind the attempts.
		if !lost.HasPDF() || turn.wait(ctx) != nil {
			return
		}
		for range viewerAttempts {
			time.Sleep(viewerPause)
			p, err := t.attach(ctx, s)
			if err == nil {
				p.ExpectViewer()
			}
			if !fault.Is(err, fault.Blocked) {
				return
			}
		}
	}()
}
