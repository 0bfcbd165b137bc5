package tools

import (
	"context"

	"tabrein/internal/gate"
	"tabrein/internal/page"
	"tabrein/internal/session"
)

func typeText() *Tool {
	type args struct {
		Text string `json:"text" help:"What to type"`
		Ref  string `json:"ref,omitempty" help:"Focus this element first"`
		Tab  string `json:"tab,omitempty"`
	}
	return declare(Tool{
		Name: "type", Class: gate.Write, Positional: []string{"text"},
		Description: "Type key by key at the focus, or after ref's text. A line break is Enter.",
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		return atRef(ctx, s, a.Tab, a.Ref, func(ctx context.Context, p *page.Page, ref int) (page.Report, error) { return p.Type(ctx, a.Text, ref) })
	})
}

func press() *Tool {
	type args struct {
		Keys string `json:"keys" help:"Keys or chords, with spaces between them"`
		Ref  string `json:"ref,omitempty" help:"Focus this element first"`
		Tab  string `json:"tab,omitempty"`
	}
	return declare(Tool{
		Name: "press", Class: gate.Write, Positional: []string{"keys"},
		Description: `Press keys: "Enter", "Control+a", "Tab Tab".`,
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		return atRef(ctx, s, a.Tab, a.Ref, func(ctx context.Context, p *page.Page, ref int) (page.Report, error) {
			return p.Press(ctx, a.Keys, ref)
		})
	})
}
