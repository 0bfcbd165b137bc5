package tools

import (
	"context"
	"fmt"

	"tabrein/internal/gate"
	"tabrein/internal/gate/policy"
	"tabrein/internal/outline"
	"tabrein/internal/page"
	"tabrein/internal/session"
)

func console() *Tool {
	type args struct {
		Level string `json:"level,omitempty" enum:"all warning error"`
		Part  int    `json:"part,omitempty"`
		Tab   string `json:"tab,omitempty"`
	}
	return declare(Tool{
		Name: "console", Class: gate.Read, Positional: []string{"level"},
		Description: "The page's console messages and uncaught errors, from this level up.",
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		return inTab(ctx, s, a.Tab, func(ctx context.Context, p *page.Page) (page.Report, error) {
			messages, err := p.Console(ctx)
			if err != nil {
				return page.Report{}, err
			}
			rank := map[string]int{"warning": 1, "error": 2}
			var lines []string
			for _, m := range messages {
				line := m.Level + ": " + outline.Clip(m.Text, 2000)
				if m.Line > 0 && m.URL != "" {
					line += fmt.Sprintf(" (%s:%d)", policy.Plain(m.URL), m.Line)
				} else if m.URL != "" {
					line += " (" + policy.Plain(m.URL) + ")"
				}
				if rank[m.Level] >= rank[a.Level] {
					lines = append(lines, outline.Defang(line))
				}
			}
			return listing(lines, a.Part)
		})
	})
}
