package tools

import (
	"context"
	"strings"

	"tabrein/internal/gate"
	"tabrein/internal/page"
	"tabrein/internal/session"
)

func snapshot() *Tool {
	type args struct {
		Part int    `json:"part,omitempty"`
		Find string `json:"find,omitempty" jsonschema:"Only lines with this text"`
		Ref  string `json:"ref,omitempty" jsonschema:"Only this element, or a select's options"`
		URLs bool   `json:"urls,omitempty" jsonschema:"Show link targets"`
		Tab  string `json:"tab,omitempty"`
	}
	return declare(Tool{
		Name: "snapshot", Class: gate.Read, Positional: []string{"part"},
		Description: "The page's text and controls, with refs.",
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		if a.Part < 0 {
			return result{}, errNegativePart
		}
		return atRef(ctx, s, a.Tab, a.Ref, func(ctx context.Context, p *page.Page, ref int) (page.Report, error) {
			return p.Snapshot(ctx, page.Query{Part: a.Part, Find: strings.TrimSpace(a.Find), Ref: ref, URLs: a.URLs})
		})
	})
}
