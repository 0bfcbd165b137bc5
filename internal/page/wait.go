package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tabrein/internal/fault"
	"tabrein/internal/outline"
)

// lookEvery is how often a wait looks again though the top document is still:
// frames, styles and the address change without a mutation there.
const lookEvery = 250 * time.Millisecond

// A Condition is what to wait for. With none of its texts set, the wait is a pause.
type Condition struct {
	Text, Gone, URL string
	Limit           time.Duration
}

func (c Condition) holds(r *reading) bool {
	has := func(text string) bool {
		_, count := outline.Find([]string{strings.Join(r.lines, " ")}, text)
		return count > 0
	}
	return strings.Contains(r.url, c.URL) && (c.Text == "" || has(c.Text)) && (c.Gone == "" || !has(c.Gone))
}

// Wait waits for a condition, and reports what has changed.
func (p *Page) Wait(ctx context.Context, c Condition) (Report, error) {
	return p.call(ctx, func(ctx context.Context) (Report, error) {
		deadline := time.Now().Add(c.Limit)
		isPause := c == Condition{Limit: c.Limit}
		if isPause {
			p.await(ctx, c.Limit, func() bool { return false })
		}
		for {
			if _, err := p.arrived(ctx); err != nil {
				return Report{}, err
			}
			start := time.Now()
			r, err := p.read(ctx, false)
			if err != nil {
				return Report{}, err
			}
			if c.holds(r) {
				report, err := p.changesTo(r, nil)
				if !isPause && slices.Contains(report.Notes, Unchanged) {
					report.Notes = []string{"that is so already", Unchanged}
				}
				return report, err
			}
			if time.Now().After(deadline) {
				report, _ := p.changesTo(r, nil)
				return Report{}, fault.New(fault.Timeout, fmt.Sprintf("that did not happen in %v", c.Limit), "Wait again, or take a snapshot.").Showing(report.Shown)
			}
			// A page that never rests gets at least as much time as reading it takes.
			rest := max(time.Since(start), 20*time.Millisecond)
			changed := time.Now()
			if err := r.doc.do(ctx, "nextChange", min(lookEvery, time.Until(deadline)).Milliseconds()); err != nil && !errors.Is(err, errGone) {
				return Report{}, err
			}
			p.await(ctx, rest-time.Since(changed), func() bool { return false })
		}
	})
}
