package tools

import (
	"context"

	"tabrein/internal/gate"
	"tabrein/internal/page"
	"tabrein/internal/session"
)

func click() *Tool {
	type args struct {
		Ref       string   `json:"ref,omitempty"`
		X         *float64 `json:"x,omitempty" help:"From the left, in the last screenshot's pixels"`
		Y         *float64 `json:"y,omitempty" help:"From the top, in the last screenshot's pixels"`
		Button    string   `json:"button,omitempty" enum:"left right middle"`
		Count     int      `json:"count,omitempty" help:"2 for a double click"`
		Modifiers []string `json:"modifiers,omitempty" help:"A key to hold, such as Shift or Control"`
		Tab       string   `json:"tab,omitempty"`
	}
	return declare(Tool{
		Name: "click", Class: gate.Write, Positional: []string{"ref"},
		Description: "Click a ref, or x and y in the last screenshot.",
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		if (a.X == nil) != (a.Y == nil) || (a.Ref == "") == (a.X == nil) {
			return result{}, invalid("click needs either a ref, or both x and y", "Give a ref from a snapshot.")
		}
		if a.Count < 0 || a.Count > 3 {
			return result{}, invalid("count must be 1, 2 or 3", "Use 2 for a double click.")
		}
		mouse := page.Mouse{Button: a.Button, Count: a.Count, Modifiers: a.Modifiers}
		return atRef(ctx, s, a.Tab, a.Ref, func(ctx context.Context, p *page.Page, ref int) (page.Report, error) {
			if ref == 0 {
				return p.ClickAt(ctx, *a.X, *a.Y, mouse)
			}
			return p.Click(ctx, ref, mouse)
		})
	})
}

func hover() *Tool {
	type args struct {
		Ref string `json:"ref"`
	}
	return declare(Tool{
		Name: "hover", Class: gate.Read, Positional: []string{"ref"},
		Description: "Move the pointer onto an element.",
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		if _, err := parseRef(a.Ref, false); err != nil {
			return result{}, err
		}
		return atRef(ctx, s, "", a.Ref, func(ctx context.Context, p *page.Page, ref int) (page.Report, error) { return p.Hover(ctx, ref) })
	})
}

func scroll() *Tool {
	type args struct {
		Direction string `json:"direction" enum:"up down left right top bottom"`
		Ref       string `json:"ref,omitempty"`
		Tab       string `json:"tab,omitempty"`
	}
	return declare(Tool{
		Name: "scroll", Class: gate.Read, Positional: []string{"direction", "ref"},
		Description: "Scroll the page, or the list around ref, to load more. Not needed to read or click.",
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		return atRef(ctx, s, a.Tab, a.Ref, func(ctx context.Context, p *page.Page, ref int) (page.Report, error) {
			return p.Scroll(ctx, a.Direction, ref)
		})
	})
}

func drag() *Tool {
	type args struct {
		From string `json:"from" help:"The ref to pick up"`
		To   string `json:"to" help:"The ref to drop it on"`
	}
	return declare(Tool{
		Name: "drag", Class: gate.Write, Positional: []string{"from", "to"},
		Description: "Drag one ref onto another.",
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		to, err := parseRef(a.To, false)
		if err == nil {
			_, err = parseRef(a.From, false)
		}
		if err != nil {
			return result{}, err
		}
		return atRef(ctx, s, "", a.From, func(ctx context.Context, p *page.Page, from int) (page.Report, error) { return p.Drag(ctx, from, to) })
	})
}
