package tools

import (
	"context"

	"tabrein/internal/gate"
	"tabrein/internal/page"
	"tabrein/internal/session"
)

func read() *Tool {
	type args struct {
		Part int    `json:"part,omitempty"`
		Tab  string `json:"tab,omitempty"`
	}
	return declare(Tool{
		Name: "read", Class: gate.Read, Positional: []string{"part"},
		Description: "The page's main content, or its PDF, as Markdown without refs.",
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		if a.Part < 0 {
			return result{}, errNegativePart
		}
		return inTab(ctx, s, a.Tab, func(ctx context.Context, p *page.Page) (page.Report, error) {
			return p.Read(ctx, a.Part, func(ctx context.Context, data []byte) (string, error) {
				document, err := s.Extract(ctx, "", data)
				return document.Text, err
			})
		})
	})
}
