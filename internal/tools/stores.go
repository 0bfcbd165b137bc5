package tools

import (
	"context"
	"fmt"
	"strings"

	"tabrein/internal/gate"
	"tabrein/internal/outline"
	"tabrein/internal/page"
	"tabrein/internal/session"
)

func cookies() *Tool {
	return store("cookies", "List the cookies of the tab's site.", "read the values of cookies", (*page.Page).Cookies)
}

func storage() *Tool {
	return store("storage", "List the local and session storage of the tab's site.", "read the values in storage", (*page.Page).Storage)
}

func store(name, description, what string, list func(*page.Page, context.Context, page.Consent) ([]string, error)) *Tool {
	type args struct {
		Reveal bool   `json:"reveal,omitempty" jsonschema:"With values; asks the person"`
		Part   int    `json:"part,omitempty"`
		Tab    string `json:"tab,omitempty"`
	}
	return declare(Tool{Name: name, Class: gate.Read, Description: description}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		var reveal page.Consent
		if a.Reveal {
			reveal = sensitive(s, what)
		}
		return inTab(ctx, s, a.Tab, func(ctx context.Context, p *page.Page) (page.Report, error) {
			lines, err := list(p, ctx, reveal)
			if err != nil {
				return page.Report{}, err
			}
			return listing(lines, a.Part)
		})
	})
}

// listing reports one part of untrusted lines that are already defanged.
func listing(lines []string, part int) (page.Report, error) {
	if len(lines) == 0 {
		return page.Report{Notes: []string{"there are none"}}, nil
	}
	parts := outline.Split(strings.Join(lines, "\n"))
	if part < 0 || part > len(parts) {
		return page.Report{}, invalid(fmt.Sprintf("there is no part %d", part), fmt.Sprintf("Ask for a part from 1 to %d.", len(parts)))
	}
	part = max(part, 1)
	return page.Report{Shown: parts[part-1], Tail: outline.PartLine(part, len(parts))}, nil
}
