package tools

import (
	"context"
	"errors"
	"strings"

	"tabrein/internal/gate"
	"tabrein/internal/page"
	"tabrein/internal/session"
)

func navigate() *Tool {
	type args struct {
		URL    string `json:"url" jsonschema:"Or back, forward, reload" help:"An address, or back, forward or reload"`
		NewTab bool   `json:"new_tab,omitempty" help:"Open it in a new tab"`
		Tab    string `json:"tab,omitempty"`
	}
	return declare(Tool{
		Name: "navigate", Class: gate.Navigate, Positional: []string{"url"},
		Description: "Open an address. Returns the page's outline.",
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		if by, ok := map[string]int{"back": -1, "reload": 0, "forward": 1}[strings.ToLower(strings.TrimSpace(a.URL))]; ok {
			if a.NewTab {
				return result{}, invalid("a new tab has no history", "Leave out new_tab.")
			}
			return inTab(ctx, s, a.Tab, func(ctx context.Context, p *page.Page) (page.Report, error) { return p.Return(ctx, by) })
		}
		address, err := page.Address(a.URL)
		if err != nil {
			return result{}, err
		}
		open := func(ctx context.Context, p *page.Page) (page.Report, error) { return p.Navigate(ctx, address) }
		r, err := s.UseAfter(ctx, session.Where{Tab: a.Tab, New: a.NewTab, OrNew: true}, func() error { return s.Gate.Open(ctx, address) }, open)
		if frozen := r.Tab; errors.Is(err, page.ErrStuck) {
			r, err = s.Use(ctx, session.Where{New: true}, open)
			r.Notes = append(r.Notes, "this is a new tab, since "+frozen+" is frozen")
		}
		return result{Result: r}, err
	})
}
