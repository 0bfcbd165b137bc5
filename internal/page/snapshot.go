package page

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tabrein/internal/fault"
	"tabrein/internal/outline"
)

const (
	longestTitle   = 200
	longestAddress = 300
)

// A Query says how much of a page to show.
type Query struct {
	Part int    // 0 is the first
	Find string // only the lines with this text
	Ref  int    // only this element
	URLs bool   // show where links lead
}

// Snapshot returns the outline. Parts after the first come from the same
// reading as the first did.
func (p *Page) Snapshot(ctx context.Context, q Query) (Report, error) {
	return p.call(ctx, func(ctx context.Context) (Report, error) {
		r, err := p.query(ctx, q)
		if err != nil {
			return Report{}, p.withPresent(ctx, err, 0)
		}
		if q.Find == "" {
			return p.part(r, r.lines, max(q.Part, 1))
		}
		found, count := outline.Find(r.lines, q.Find)
		report, err := p.part(r, found, max(q.Part, 1))
		note := fmt.Sprintf("%d of %d lines match", count, len(r.lines))
		report.Notes = append(report.Notes, note)
		return report, err
	})
}

func (p *Page) query(ctx context.Context, q Query) (*reading, error) {
	if q.Ref != 0 {
		return p.readOne(ctx, q)
	}
	if r := p.parts; q.Part > 1 && q.Find == "" && r != nil && r.doc.loads == p.now().loads && (r.urls || !q.URLs) {
		return r, p.see(ctx, Sight{URL: r.url})
	}
	r, err := p.read(ctx, q.URLs)
	if err != nil || q.Find != "" {
		return r, err
	}
	p.withheld.Store(false)
	p.seenBefore, p.seen, p.parts = nil, r, r
	if q.URLs {
		p.seen, err = p.read(ctx, false)
	}
	return r, err
}

func (p *Page) readOne(ctx context.Context, q Query) (*reading, error) {
	e, err := p.lookUp(ctx, q.Ref)
	if err != nil {
		return nil, err
	}
	r := &reading{urls: q.URLs, url: e.doc.url}
	if e.isFrame {
		d, err := e.doc.child(ctx, e.id)
		if err == nil {
			err = p.see(ctx, Sight{URL: d.url})
		}
		if err != nil {
			return nil, err
		}
		return r, r.add(ctx, d, 0)
	}
	text, err := askWithin[string](ctx, e.doc, captureEndsIn, "captureOne", e.id)
	if err != nil {
		return nil, err
	}
	return r, r.addLines(ctx, e.doc, e.doc.parse(text), e.doc.url, 0)
}

func (r *reading) heading() string {
	address := r.url
	if r.doc != nil {
		address = r.doc.page.Masked(address)
	}
	address = outline.OneLine(address, longestAddress)
	if title := outline.OneLine(r.title, longestTitle); title != "" {
		return title + " | " + address
	}
	return address
}

// part shows one part of lines, which come from r.
func (p *Page) part(r *reading, lines []string, n int) (Report, error) {
	parts := outline.Cut(lines)
	if n > len(parts) {
		return Report{}, fault.New(fault.InvalidInput, fmt.Sprintf("there is no part %d", n), fmt.Sprintf("Ask for a part from 1 to %d.", len(parts)))
	}
	shown := parts[n-1]
	report := Report{Tail: outline.PartLine(n, len(parts))}
	if n == 1 {
		shown = slices.Concat([]string{r.heading()}, shown)
		if index := outline.Index(parts); index != "" {
			shown = append(shown, index)
		}
		if r.status >= 400 {
			report.Notes = append(report.Notes, fmt.Sprintf("the server answered HTTP %d", r.status))
		}
		if r.cutShort {
			report.Notes = append(report.Notes, "too_large: the page is past the limits on size, depth or frames, and some of it is left out")
		}
	}
	report.Shown = strings.Join(shown, "\n")
	p.saw(report.Shown)
	return report, nil
}

// changes reads the tab and tells what differs from what the agent last saw,
// apart from the values of the fields that it has just set.
func (p *Page) changes(ctx context.Context, set []int) (Report, error) {
	r, err := p.read(ctx, false)
	if err != nil {
		return Report{}, err
	}
	return p.changesTo(r, set)
}

// Unchanged is the note of an action that had no visible effect.
const Unchanged = "nothing changed on the page"

func (p *Page) changesTo(r *reading, set []int) (Report, error) {
	if p.withheld.Swap(false) {
		p.seen = p.seenBefore
	}
	before := p.seen
	p.seenBefore, p.seen, p.parts = before, r, r
	if before == nil || before.doc != r.doc {
		return p.part(r, r.lines, 1)
	}
	old := before.lines
	if len(set) > 0 {
		old = outline.Expecting(old, r.lines, set)
	}
	lines := outline.Changes(old, r.lines)
	if len(set) == 0 && isNewView(lines, r.lines) {
		return p.part(r, r.lines, 1)
	}
	if before.heading() != r.heading() {
		lines = slices.Insert(lines, 0, r.heading())
	}
	var report Report
	parts := outline.Cut(lines)
	report.Shown = strings.Join(parts[0], "\n")
	switch {
	case len(parts) > 1:
		p.saw(report.Shown)
		report.Notes = []string{fmt.Sprintf("more changed than fits: the page now has %d parts, which snapshot gives", len(outline.Cut(r.lines)))}
	case len(lines) == 0 && len(set) == 0:
		report.Notes = []string{Unchanged}
		fallthrough
	default:
		p.sawAll()
	}
	return report, nil
}

// Withhold says that the last report never reached the agent, so that its changes are told again.
func (p *Page) Withhold() { p.withheld.Store(true) }

// isNewView reports whether the page is shorter to show than its changes are.
func isNewView(changes, page []string) bool {
	size := func(lines []string) (n int) {
		for _, line := range lines {
			n += len(line)
		}
		return n
	}
	changed := size(changes)
	return changed > 200 && changed > size(page)*3/4
}

// withPresent adds what is on the page now to a stale_ref error.
func (p *Page) withPresent(ctx context.Context, err error, ref int) error {
	if !fault.Is(err, fault.StaleRef) {
		return err
	}
	report, readErr := p.changes(ctx, nil)
	if readErr != nil {
		return readErr
	}
	if ref != 0 && !slices.Contains(outline.Refs(report.Shown), ref) {
		if at := slices.IndexFunc(p.seen.lines, func(l string) bool { return slices.Contains(outline.Refs(l), ref) }); at >= 0 {
			report.Shown = strings.TrimSpace(strings.Join(p.seen.lines[max(at-1, 0):at+1], "\n") + "\n" + report.Shown)
			p.saw(report.Shown)
		}
	}
	if report.Shown == "" {
		if report, readErr = p.part(p.seen, p.seen.lines, 1); readErr != nil {
			return readErr
		}
	}
	return fault.From(err).Showing(report.Shown)
}
