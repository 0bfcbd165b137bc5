package gate

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"tabrein/internal/activity"
	"tabrein/internal/fault"
	"tabrein/internal/gate/policy"
)

const (
	maxChoices   = 12
	questionWait = 45 * time.Second // by one call
)

// An openPrompt outlasts the call that made it: a sign-in takes minutes.
type openPrompt struct {
	key      string
	withdraw context.CancelFunc
	done     chan struct{}
	reply    Reply
	err      error
}

var errUnanswered = fault.New(fault.Unanswered, "the person has not answered yet", "It stays open: make the same call again to go on waiting.")

// Ask puts a question to the person and returns their words, or the choice
// that they picked. After unanswered, the same call waits on.
func (s *Session) Ask(ctx context.Context, question string, choices []string) (string, error) {
	if strings.TrimSpace(question) == "" || utf8.RuneCountInString(question) > maxValueText || len(choices) > maxChoices {
		return "", fault.New(fault.InvalidInput, fmt.Sprintf("a question has 1 to %d characters and at most %d choices", maxValueText, maxChoices), "Ask one short question.")
	}
	p := Prompt{Kind: Question, Title: question}
	for i, choice := range choices {
		if strings.TrimSpace(choice) == "" {
			return "", fault.New(fault.InvalidInput, "a choice is empty", "Give each choice a label.")
		}
		p.Choices = append(p.Choices, Choice{strconv.Itoa(i), choice})
	}
	reply, err := s.await(ctx, policy.Digest(append([]string{question}, choices...)...), p)
	if err != nil {
		return "", err
	}
	s.gate.Reconsider(s.id)
	if choice := p.label(reply.Choice); choice != "" {
		return choice, nil
	}
	return reply.Text, nil
}

// RequestTab asks the person to hand a tab over. After unanswered, the same
// call waits on.
func (s *Session) RequestTab(ctx context.Context) (Handover, error) {
	reply, err := s.await(ctx, "tab", Prompt{
		Kind: HandoverAsk, Title: "Hand over one of your tabs", Choices: []Choice{{Deny, "Deny"}},
		Detail: "The agent will be able to read that tab and act in it until you take it back.",
	})
	if err == nil && (reply.Choice == Deny || reply.Handover.Link == nil) {
		return Handover{}, fault.New(fault.Denied, "the person did not hand a tab over", "Open the page in a tab of your own with navigate.")
	}
	return reply.Handover, err
}

// await waits for the session's open prompt. A different one replaces it.
func (s *Session) await(ctx context.Context, key string, p Prompt) (Reply, error) {
	g := s.gate
	g.mu.Lock()
	o := s.open
	if o == nil || o.key != key || o.failed() {
		if o != nil {
			o.withdraw()
		}
		lasting, withdraw := context.WithCancel(context.Background())
		o = &openPrompt{key: key, withdraw: withdraw, done: make(chan struct{})}
		s.open = o
		go func() {
			defer close(o.done)
			defer withdraw()
			if o.reply, o.err = s.ask(lasting, p); o.err == nil {
				// The question and the answer can both hold secrets.
				s.log(activity.Entry{Kind: activity.Answer, Text: string(p.Kind), Outcome: "answered"})
			}
		}()
	}
	g.mu.Unlock()

	waiting, stop := callOf(ctx).within(ctx, questionWait, errUnanswered)
	defer stop()
	select {
	case <-waiting.Done():
		return Reply{}, context.Cause(waiting)
	case <-o.done:
	}
	g.mu.Lock()
	if s.open == o {
		s.open = nil
	}
	g.mu.Unlock()
	switch {
	case errors.Is(o.err, errNoWayToAsk):
		return Reply{}, fault.New(fault.Denied, "there is nowhere to ask the person", "Ask in your own reply instead. "+howToBeAsked)
	case errors.Is(o.err, context.Canceled):
		return Reply{}, fault.New(fault.Unanswered, "a later question replaced this one", "Ask one question at a time.")
	case o.err != nil:
		return Reply{}, denialFor(o.err)
	}
	return o.reply, nil
}

func (o *openPrompt) failed() bool {
	select {
	case <-o.done:
		return o.err != nil
	default:
		return false
	}
}
