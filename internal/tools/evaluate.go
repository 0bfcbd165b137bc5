package tools

import (
	"context"

	"tabrein/internal/fault"
	"tabrein/internal/gate"
	"tabrein/internal/page"
	"tabrein/internal/session"
)

const longestScript = 100 << 10

// sensitive asks the person, in every mode, whether the agent may do what.
func sensitive(s *session.Session, what string) page.Consent {
	return func(ctx context.Context, address string) error { return s.Gate.Sensitive(ctx, what, address) }
}

func evaluate() *Tool {
	type args struct {
		Script string `json:"script" jsonschema:"An expression, a function (given ref's element) or a body with return"`
		Ref    string `json:"ref,omitempty"`
		Tab    string `json:"tab,omitempty"`
	}
	return declare(Tool{
		Name: "evaluate", Class: gate.Sensitive, Positional: []string{"script"},
		Description: "Run JavaScript in the page and return its value as JSON. The person is asked each time.",
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		if a.Script == "" {
			return result{}, invalid("script is empty", "Give one, such as document.title.")
		}
		if len(a.Script) > longestScript {
			return result{}, fault.New(fault.TooLarge, "a script may have 100 KiB at most", "Shorten it.")
		}
		return atRef(ctx, s, a.Tab, a.Ref, func(ctx context.Context, p *page.Page, ref int) (page.Report, error) {
			return p.Evaluate(ctx, a.Script, ref, sensitive(s, "run a script"))
		})
	})
}
