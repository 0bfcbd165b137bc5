package tools

import (
	"context"
	"time"

	"tabrein/internal/gate"
	"tabrein/internal/page"
	"tabrein/internal/session"
)

const (
	usualWait   = 10 * time.Second
	longestWait = 45 * time.Second
)

func wait() *Tool {
	type args struct {
		Text    string   `json:"text,omitempty" help:"Until this text appears"`
		Gone    string   `json:"gone,omitempty" help:"Until this text disappears"`
		URL     string   `json:"url,omitempty" help:"Until the address contains this"`
		Seconds *float64 `json:"seconds,omitempty" help:"The limit (default 10), or alone a pause"`
		Tab     string   `json:"tab,omitempty"`
	}
	return declare(Tool{
		Name: "wait", Class: gate.Read, Positional: []string{"text"},
		Description: "Wait until text appears, gone disappears or the address contains url, for up to seconds (10).",
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		c := page.Condition{Text: a.Text, Gone: a.Gone, URL: a.URL, Limit: usualWait}
		switch {
		case a.Seconds == nil && a.Text+a.Gone+a.URL == "":
			return result{}, invalid("there is nothing to wait for", "Give text, gone or url, or seconds alone to pause.")
		case a.Seconds != nil && *a.Seconds < 0:
			return result{}, invalid("seconds is negative", "Give 0 to 45.")
		case a.Seconds != nil:
			c.Limit = time.Duration(min(*a.Seconds, longestWait.Seconds()) * float64(time.Second))
		}
		r, err := inTab(ctx, s, a.Tab, func(ctx context.Context, p *page.Page) (page.Report, error) { return p.Wait(ctx, c) })
		if a.Text+a.Gone+a.URL == "" && *a.Seconds > longestWait.Seconds() {
			r.Notes = append(r.Notes, "paused for 45 s, which is the most")
		}
		return r, err
	})
}
