package page

import (
	"context"
	"errors"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"tabrein/internal/cdp"
	"tabrein/internal/fault"
)

// How long to wait for each thing that an action can start.
const (
	navigationWait = 30 * time.Second
	parseWait      = 8 * time.Second
	loadWait       = 2 * time.Second
	frameWait      = 3 * time.Second
	changesWait    = time.Second
	timerWait      = 600 * time.Millisecond
	settleWait     = 9 * time.Second
	settleLoadWait = 3 * time.Second
	mostRedirects  = 10
)

// A pace says how long a timer that the page sets is waited for.
type pace struct {
	patience time.Duration // if the page has changed nothing yet
	debounce time.Duration // in any case
}

var errNavigating = errors.New("a navigation began")

// arrived waits out prompts and a navigation under way. It reports whether there was one.
func (p *Page) arrived(ctx context.Context) (waited bool, err error) {
	for ctx.Err() == nil {
		now := p.now()
		switch {
		case now.held > 0:
			p.await(ctx, time.Hour, func() bool { return p.held == 0 })
		case now.navigating:
			if !p.await(ctx, navigationWait, func() bool { return !p.navigating || p.held > 0 }) && ctx.Err() == nil {
				return true, p.giveUp(ctx)
			}
		case time.Until(now.expecting) > 0:
			p.await(ctx, time.Until(now.expecting), func() bool { return p.expecting.IsZero() })
		default:
			return waited, nil
		}
		waited = true
	}
	return waited, context.Cause(ctx)
}

// giveUp stops a navigation, since Chrome answers nothing else while one is pending.
func (p *Page) giveUp(ctx context.Context) error {
	cdp.Send(ctx, p.tab, cdppage.StopLoading, proto.Empty{})
	p.update(p.endNavigation)
	return fault.New(fault.Timeout, "the server did not answer in "+navigationWait.String()+", and loading was stopped",
		"If a form was being sent, it may have arrived: check before repeating it.")
}

// loaded waits for a new document, and reports whether it is complete.
func (p *Page) loaded(ctx context.Context) (bool, error) {
	d, err := p.document(ctx)
	if err != nil {
		return false, err
	}
	return askWithin[bool](ctx, d, frozenAfter+parseWait, "loaded", parseWait.Milliseconds(), loadWait.Milliseconds())
}

// settle waits for what the action has started, and notes what it gave up on.
func (a *action) settle(ctx context.Context, pace pace) error {
	p := a.page
	p.keepDrawing(ctx)
	deadline := time.Now().Add(settleWait)
	for redirects := 0; ; pace.patience = 0 {
		waited, err := p.arrived(ctx)
		if err != nil {
			return err
		}
		now := p.now()
		isNew := now.loads != a.loads
		if waited && !isNew && now.stalled.After(a.start) {
			deadline = now.stalled.Add(settleWait)
		}
		if isNew {
			if redirects++; redirects > mostRedirects {
				return nil
			}
			a.loads, a.touched, a.loading = now.loads, nil, false
			pace.debounce, pace.patience = 0, 0
		}
		err = a.calm(ctx, isNew, pace, &deadline)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil && !errors.Is(err, errNavigating) && !errors.Is(err, errGone) {
			return err
		}
		after := p.now()
		busy := after.held > 0 || after.navigating || after.loads != a.loads || time.Until(after.expecting) > 0
		if !busy && (after.traffic.count == a.requests || time.Now().After(deadline)) {
			return nil
		}
	}
}

// calm waits for the current document's requests, frames and changes, unless it starts to navigate.
func (a *action) calm(ctx context.Context, isNew bool, pace pace, deadline *time.Time) error {
	p := a.page
	ctx, cancel := a.whileStaying(ctx)
	defer cancel()
	if isNew {
		complete, err := p.loaded(ctx)
		if err != nil {
			return err
		}
		a.loading, *deadline = !complete, time.Now().Add(settleLoadWait)
	}
	a.awaitTraffic(ctx, *deadline)
	top, err := p.document(ctx)
	if err != nil {
		return err
	}
	if d := a.touched; d != nil && d != top && !d.gone {
		if _, err := a.quiet(ctx, d, pace); err != nil && !errors.Is(err, errGone) {
			return err
		}
		pace.patience, pace.debounce = 0, 0
	}
	starved, err := a.quiet(ctx, top, pace)
	if err != nil {
		return err
	}
	if starved {
		p.restartDrawing(ctx)
	}
	p.await(ctx, frameWait, func() bool { return p.traffic.deciding == 0 || p.held > 0 })
	if a.awaitFrames(ctx) {
		a.requests = -1 // go round again for what the frame's load set off
	}
	return context.Cause(ctx)
}

// quiet waits for a document to be still, and reports whether it was given no frame.
func (a *action) quiet(ctx context.Context, d *document, pace pace) (starved bool, err error) {
	return ask[bool](ctx, d, "quiet", pace.patience.Milliseconds(), pace.debounce.Milliseconds(), changesWait.Milliseconds(), a.requests > 0)
}

func (a *action) awaitTraffic(ctx context.Context, deadline time.Time) {
	p := a.page
	for ctx.Err() == nil {
		p.mu.Lock()
		wait := min(p.traffic.patience(), time.Until(deadline))
		a.requests, a.pending = p.traffic.count, p.traffic.unfinished()
		held, changed := p.held > 0, p.changed
		p.mu.Unlock()
		if wait <= 0 || held {
			return
		}
		p.await(ctx, wait, func() bool { return p.changed != changed })
	}
}

// awaitFrames waits for the frames that began to load during the action, and reports whether they did.
func (a *action) awaitFrames(ctx context.Context) bool {
	p := a.page
	isLoading := func() bool {
		for id, since := range p.loading {
			if id != p.topID && since.After(a.start) && time.Since(since) < frameWait {
				return true
			}
		}
		return false
	}
	p.mu.Lock()
	was := isLoading()
	p.mu.Unlock()
	return was && p.await(ctx, frameWait, func() bool { return !isLoading() })
}

// whileStaying returns a context that ends when the tab starts to navigate,
// since Chrome answers no script from then until the navigation is over.
func (a *action) whileStaying(ctx context.Context) (context.Context, context.CancelFunc) {
	p, loads := a.page, a.loads
	return p.until(ctx, func() error {
		if p.navigating || p.loads != loads {
			return errNavigating
		}
		return nil
	})
}
