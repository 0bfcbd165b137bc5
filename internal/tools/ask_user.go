package tools

import (
	"context"

	"tabrein/internal/gate"
	"tabrein/internal/session"
)

func askUser() *Tool {
	type args struct {
		Question string   `json:"question" help:"What to ask"`
		Choices  []string `json:"choices,omitempty" help:"An answer to offer"`
	}
	return declare(Tool{
		Name: "ask_user", Class: gate.Read, Positional: []string{"question"},
		Description: "Ask the person a question, or to sign in. If unanswered, repeat the call to keep waiting.",
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		session.Queued(ctx)
		answer, err := s.Gate.Ask(ctx, a.Question, a.Choices)
		return said("The person answered: "+answer, ""), err
	})
}
