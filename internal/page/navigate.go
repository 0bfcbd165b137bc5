package page

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"tabrein/internal/cdp"
	"tabrein/internal/fault"
	"tabrein/internal/outline"
	"tabrein/internal/site"
)

const mostAddress = 16 << 10

var (
	hasScheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:(\D|$)|^(?i:javascript|data|tel|sms):`)
	netError  = regexp.MustCompile(`^net::[A-Z0-9_]+$`)
	// Chrome reads 2130706433 and 0x7f.1 as IP addresses, which would hide where they lead.
	oddNumber = regexp.MustCompile(`(^|\.)(\d+|0x[0-9a-f]*)$`)
)

// Address completes what an agent wrote, such as "example.org", into an address
// that Go and Chrome read alike. Other schemes are left for the gate to refuse.
func Address(text string) (string, error) {
	text = strings.TrimSpace(text)
	bad := fault.New(fault.InvalidInput, "that is not an address", `Give one like "example.org/page", or back, forward or reload.`)
	if len(text) > mostAddress {
		return "", fault.New(fault.TooLarge, "an address may have 16 KiB at most", "Give a shorter one.")
	}
	if !hasScheme.MatchString(text) {
		text = strings.TrimPrefix(text, "//")
		host, port := site.Host("https://" + text)
		_, notIP := netip.ParseAddr(host)
		isLocal := notIP == nil || !strings.Contains(host, ".") || strings.HasSuffix(host, ".localhost") || strings.HasSuffix(host, ".test")
		explicit := strings.Contains(strings.ToLower(text), net.JoinHostPort(host, "443"))
		if port != "443" || (isLocal && !explicit) {
			text = "http://" + text
		} else {
			text = "https://" + text
		}
	}
	scheme, rest, _ := strings.Cut(text, ":")
	if scheme = strings.ToLower(scheme); scheme != "http" && scheme != "https" {
		return text, nil
	}
	rest, ok := strings.CutPrefix(rest, "//")
	end := strings.IndexAny(rest+"/", `/\?#`)
	host, port := site.Host(scheme + "://" + rest)
	_, notIP := netip.ParseAddr(host)
	if !ok || host == "" || strings.ContainsAny(host, "% <>\"") || strings.ContainsAny(text, "\x00\t\r\n") || (notIP != nil && oddNumber.MatchString(host)) {
		return "", bad
	}
	if strings.Contains(rest[:end], "@") {
		return "", fault.New(fault.InvalidInput, "an address may not hold a user name or password", "Leave them out, and let the person sign in.")
	}
	authority := strings.TrimSuffix(net.JoinHostPort(host, port), map[string]string{"http": ":80", "https": ":443"}[scheme])
	if _, err := url.Parse(scheme + "://" + authority); err != nil {
		return "", bad
	}
	if rest = rest[end:]; !strings.HasPrefix(rest, "/") {
		rest = "/" + strings.TrimPrefix(rest, `\`)
	}
	return scheme + "://" + authority + rest, nil
}

// Navigate opens an address that the gate has agreed to.
func (p *Page) Navigate(ctx context.Context, address string) (Report, error) {
	return p.travel(ctx, address, func(ctx context.Context, a *action) error {
		before := p.now().loads
		limited, cancel := p.unlessSlow(ctx)
		defer cancel()
		result, err := cdp.Call(limited, p.tab, cdppage.Navigate, cdppage.NavigateParams{URL: address})
		switch {
		case errors.Is(err, errSlow):
			return p.giveUp(ctx)
		case err != nil:
			return err
		case result.IsDownload:
			a.notes, a.expectsDownload = append(a.notes, "the address is a download"), true
			p.update(p.endNavigation)
		case result.ErrorText != "":
			p.update(p.endNavigation)
			if result.ErrorText != "net::ERR_ABORTED" {
				p.await(ctx, startsWithin, func() bool { return p.loads != before })
			}
			return loadFailure(result.ErrorText, address)
		case result.LoaderID != "":
			p.await(ctx, frozenAfter, func() bool { return p.loads != before && p.url != blank })
		default:
			p.seen, p.seenBefore = nil, nil
			p.update(p.endNavigation)
		}
		return nil
	})
}

var errSlow = errors.New("the server is slow")

// unlessSlow bounds the wait for a server, but not the wait for the person.
func (p *Page) unlessSlow(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for p.await(ctx, navigationWait, func() bool { return p.held > 0 }) {
			if !p.await(ctx, time.Hour, func() bool { return p.held == 0 }) {
				break
			}
		}
		cancel(errSlow)
	}()
	return ctx, func() { cancel(nil) }
}

func loadFailure(reason, address string) error {
	cause, next := "the address did not load", "Check it, or try again later."
	if netError.MatchString(reason) {
		cause += " (" + reason + ")"
	}
	switch {
	case strings.Contains(reason, "NAME_NOT_RESOLVED"):
		next = "Check the host's spelling."
	case strings.Contains(reason, "CERT_"):
		next = "Its certificate is not trusted; only the person can accept that."
	case strings.Contains(reason, "SSL_"), strings.Contains(reason, "CONNECTION_REFUSED"):
		next = "Check that the server is running, and whether it uses http:// or https://."
	case strings.Contains(reason, "ABORTED"):
		next = "It gave no page to show, or the page refused to leave. Take a snapshot."
	}
	return fault.New(fault.NavigationFailed, cause, next).Showing(outline.OneLine(address, longestAddress))
}

// Return moves through the tab's history by -1 or 1, or reloads with 0.
func (p *Page) Return(ctx context.Context, by int) (Report, error) {
	return p.travel(ctx, "", func(ctx context.Context, _ *action) error {
		history, err := command(ctx, p, p.tab, cdppage.GetNavigationHistory, proto.Empty{})
		if err != nil {
			return err
		}
		at := int(history.CurrentIndex) + by
		if at < 0 || at >= len(history.Entries) || history.Entries[at].URL == blank {
			return fault.New(fault.NavigationFailed, "the tab's history has no page that way", "Navigate to an address.")
		}
		entry := history.Entries[at]
		if err := p.opts.Guard.Return(ctx, entry.URL); err != nil {
			return err
		}
		p.update(func() { p.expecting = time.Now().Add(startsWithin) })
		if p.seen, p.seenBefore = nil, nil; by == 0 {
			_, err = command(ctx, p, p.tab, cdppage.Reload, cdppage.ReloadParams{})
		} else {
			_, err = command(ctx, p, p.tab, cdppage.NavigateToHistoryEntry, cdppage.NavigateToHistoryEntryParams{EntryID: entry.ID})
		}
		return err
	})
}

// ErrStuck is the error of leaving a frozen page for one that would load in the same process.
var ErrStuck = fault.New(fault.Timeout, "the page is frozen, and another of its site would be too", "Navigate to an address with new_tab, and close this tab.")

// thaw stops the script that has frozen the page, and reports whether it answers again.
func (p *Page) thaw(ctx context.Context) bool {
	// Chrome does not let an extension do this.
	cdp.Send(ctx, p.tab, runtime.TerminateExecution, proto.Empty{})
	_, err := answer(ctx, p, startsWithin, cdp.Send(ctx, p.tab, cdppage.GetFrameTree, proto.Empty{}))
	return err == nil
}

// travel is act for leaving a page, which works on one that is frozen, crashed or not to be seen.
func (p *Page) travel(ctx context.Context, to string, leave func(context.Context, *action) error) (Report, error) {
	p.update(func() { p.crashed = false })
	if now := p.now(); now.dialog != nil || now.lost != nil {
		return Report{}, p.explain(ctx, errDialog)
	}
	inner, cancel := p.until(ctx, p.obstacle)
	defer cancel()
	if p.frozen && (to == "" || site.Of(to) == site.Of(p.URL())) && !p.thaw(inner) {
		return Report{}, ErrStuck
	}
	p.frozen = false
	// A new tab that is sent away before its blank page is there can stay blank.
	_ = p.locate(inner) // a tab that does not answer can still be navigated
	p.keepDrawing(ctx)  // now, since it can fail just as a document commits
	a := p.newAction()
	a.pace, a.sent = pace{}, true
	loads := a.loads
	var report Report
	err := leave(inner, a)
	if err == nil {
		report, err = a.finish(inner)
	}
	if err != nil {
		err = p.explain(ctx, err)
	}
	switch now := p.now(); {
	case errors.Is(err, ErrClosed): // A click may be meant to close its tab, but a navigation never is.
		a.sent = false
	case errors.Is(err, ErrViewer): // It may have started late, for the page that was to be left.
		a.sent = now.navigating || now.loads != loads
	}
	return a.conclude(report, err)
}

// Show waits for a tab that has just opened or changed hands, and returns the first part of it.
func (p *Page) Show(ctx context.Context, isNew bool) (Report, error) {
	if isNew && p.locate(ctx) == nil {
		// A pop-up starts blank, and is sent on its way a moment later.
		p.await(ctx, 2*startsWithin, func() bool { return p.url != blank || p.navigating || p.lost != nil })
	}
	return p.act(ctx, func(_ context.Context, a *action) error {
		p.seen, p.seenBefore, a.pace, a.sent = nil, nil, pace{}, isNew
		if isNew {
			a.loads = -1
		}
		return nil
	})
}
