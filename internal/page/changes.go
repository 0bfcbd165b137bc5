package page

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tabrein/internal/fault"
	"tabrein/internal/outline"
)

// shortPage is the size up to which a page is simply shown again when a modal closes.
const shortPage = 600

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
const Unchanged = "nothing changed in the page's text or controls"

// follow makes r what the agent has seen, and returns what that was until now.
func (p *Page) follow(r *reading) (before *reading) {
	if p.withheld.Swap(false) {
		p.seen = p.seenBefore
	}
	before = p.seen
	p.seenBefore, p.seen, p.parts = before, r, r
	if r.modal && before != nil && before.doc == r.doc {
		if r.behind = before; before.modal {
			r.behind = before.behind
		}
	}
	return before
}

func (p *Page) changesTo(r *reading, set []int) (Report, error) {
	before := p.follow(r)
	if before == nil || before.doc != r.doc {
		return p.part(r, r.lines, 1)
	}
	var report Report
	old := before.lines
	if before.behind != nil && !r.modal && size(r.lines) > shortPage {
		old, report.Notes = before.behind.lines, []string{"the modal closed, and the page is as before it but for any lines below"}
	}
	if len(set) > 0 {
		old = outline.Expecting(old, r.lines, set)
	}
	var lines []string
	if r.modal && !before.modal {
		lines, report.Notes = slices.Clone(r.lines), []string{"a modal hides the rest of the page"}
	} else if lines = outline.Changes(old, r.lines); len(set) == 0 && isNewView(lines, r.lines) {
		return p.part(r, r.lines, 1)
	}
	if before.heading() != r.heading() {
		lines = slices.Insert(lines, 0, r.heading())
	}
	parts := outline.Cut(lines)
	report.Shown = strings.Join(parts[0], "\n")
	switch {
	case len(parts) > 1:
		p.saw(report.Shown)
		report.Notes = append(report.Notes, fmt.Sprintf("more changed than fits: the page now has %d parts, which snapshot gives", len(outline.Cut(r.lines))))
	case len(lines) == 0 && len(set) == 0 && report.Notes == nil:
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
	changed := size(changes)
	return changed > 200 && changed > size(page)*3/4
}

func size(lines []string) (n int) {
	for _, line := range lines {
		n += len(line)
	}
	return n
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
