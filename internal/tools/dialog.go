package tools

import (
	"context"

	"tabrein/internal/gate"
	"tabrein/internal/page"
	"tabrein/internal/session"
)

func dialog() *Tool {
	type args struct {
		Accept bool    `json:"accept" help:"true for OK, false for Cancel"`
		Text   *string `json:"text,omitempty" help:"The answer to a prompt"`
		Tab    string  `json:"tab,omitempty"`
	}
	return declare(Tool{
		Name: "dialog", Class: gate.Write, Positional: []string{"accept", "text"},
		Description: "Answer an alert, confirm or prompt.",
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		return inTab(ctx, s, a.Tab, func(ctx context.Context, p *page.Page) (page.Report, error) { return p.Answer(ctx, a.Accept, a.Text) })
	})
}
