package gate

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"tabrein/internal/browser"
	"tabrein/internal/fault"
	"tabrein/internal/gate/dialog"
)

const (
	maxPrompts   = 100  // waiting at once, over all sessions
	maxFields    = 40   // shown in one prompt
	maxLabelText = 200  // characters of a name or label
	maxValueText = 2000 // characters of a value or question
)

// Kind says what a prompt wants.
type Kind string

// The kinds of prompt.
const (
	Approval    Kind = "approval" // answered with one of its choices
	Question    Kind = "question" // answered with a choice or with text
	HandoverAsk Kind = "handover" // answered with a tab, or Deny
	Warning     Kind = "warning"  // only acknowledged
)

// The IDs of the choices that prompts share.
const (
	AllowOnce = "once"
	Deny      = "deny"
	OK        = "ok"
)

// A Prompt waits for the person. Its texts are bounded and free of control
// characters other than line breaks, but a page or a model chose most of them.
type Prompt struct {
	ID        string    `json:"id"`
	Kind      Kind      `json:"kind"`
	Session   string    `json:"session"`
	Who       string    `json:"who"`
	Site      string    `json:"site"`
	Title     string    `json:"title"`   // what will happen, or the question
	Detail    string    `json:"detail"`  // why it asks; may be ""
	Control   string    `json:"control"` // the control's label; may be ""
	Fields    []Field   `json:"fields"`
	Choices   []Choice  `json:"choices"` // an approval's start with Allow once and Deny
	Protected bool      `json:"protected"`
	Expires   time.Time `json:"expires,omitzero"`
}

// A Field is a value that is about to be sent, masked if it is a secret.
type Field struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// A Choice is one button of a prompt.
type Choice struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

// A Handover names the tab that the person gives to a session.
type Handover struct {
	Link browser.Link
	Key  string
}

// A Reply is the person's answer.
type Reply struct {
	Choice   string   `json:"choice"`
	Text     string   `json:"text"`
	Handover Handover `json:"-"`
}

// An asker shows a prompt somewhere, and withdraws it when ctx ends.
type asker func(context.Context, Prompt) (Reply, error)

type waiting struct {
	Prompt
	cancel context.CancelCauseFunc
	reply  chan Reply
	listed bool // it is for the panel
}

var (
	errNoWayToAsk = errors.New("nobody can be asked")
	errTooMany    = fault.New(fault.Denied, "too many prompts are already waiting", "Wait for the person to answer them.")
)

// SetPanel tells the gate how to learn whether there is a panel to ask in.
func (g *Gate) SetPanel(available func() bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.panel = available
}

// Terminal sends one session's prompts to ask, in place of the panel, until
// remove is called. It is called for one prompt at a time.
func (g *Gate) Terminal(sessionID string, ask func(context.Context, Prompt) (Reply, error)) (remove func()) {
	queued := oneAtATime(ask)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.terminals[sessionID] = &queued
	return func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.terminals[sessionID] == &queued {
			delete(g.terminals, sessionID)
		}
	}
}

func oneAtATime(ask asker) asker {
	busy := make(chan struct{}, 1)
	return func(ctx context.Context, p Prompt) (Reply, error) {
		select {
		case busy <- struct{}{}:
			defer func() { <-busy }()
			return ask(ctx, p)
		case <-ctx.Done():
			return Reply{}, context.Cause(ctx)
		}
	}
}

// Prompts lists what waits for an answer in the panel, oldest first.
func (g *Gate) Prompts() []Prompt {
	g.mu.Lock()
	defer g.mu.Unlock()
	prompts := []Prompt{}
	for _, w := range g.prompts {
		if w.listed {
			prompts = append(prompts, w.Prompt)
		}
	}
	return prompts
}

// Answer is for the panel alone.
func (g *Gate) Answer(id string, a Reply) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	i := slices.IndexFunc(g.prompts, func(w *waiting) bool { return w.ID == id && w.listed })
	if i < 0 {
		return fault.New(fault.InvalidInput, "that prompt is no longer waiting", "It was answered, ran out of time, or its page changed.")
	}
	w := g.prompts[i]
	if !w.accepts(a) {
		return fault.New(fault.InvalidInput, "that does not answer the prompt", "Pick one of its choices.")
	}
	w.listed = false
	w.reply <- a
	return nil
}

func (p Prompt) accepts(a Reply) bool {
	return p.label(a.Choice) != "" || (p.Kind == Question && strings.TrimSpace(a.Text) != "") || (p.Kind == HandoverAsk && a.Handover.Link != nil)
}

func (p Prompt) label(choice string) string {
	if i := slices.IndexFunc(p.Choices, func(c Choice) bool { return c.ID == choice }); i >= 0 {
		return p.Choices[i].Label
	}
	return ""
}

// ask puts a prompt where the person can see it, and waits until ctx ends.
func (s *Session) ask(ctx context.Context, p Prompt) (Reply, error) {
	g := s.gate
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	p.ID, p.Session, p.Who = rand.Text(), s.id, s.name
	p.Expires, _ = ctx.Deadline()
	w := &waiting{Prompt: p.tidy(), cancel: cancel, reply: make(chan Reply, 1)}

	g.mu.Lock()
	if g.stopped && p.Kind != Warning {
		cancel(errStopped)
	} else if len(g.prompts) >= maxPrompts {
		cancel(errTooMany)
	}
	g.prompts = append(g.prompts, w)
	g.mu.Unlock()
	defer func() {
		g.mu.Lock()
		g.prompts = slices.DeleteFunc(g.prompts, func(other *waiting) bool { return other == w })
		g.mu.Unlock()
		g.changed()
	}()

	var (
		reply Reply
		err   error
	)
	if ctx.Err() == nil {
		reply, err = g.route(ctx, w)
	}
	switch {
	case ctx.Err() != nil: // an answer that crossed with a navigation is void
		return Reply{}, context.Cause(ctx)
	case err != nil || !w.accepts(reply):
		return Reply{}, errNoWayToAsk
	}
	return reply, nil
}

func (g *Gate) route(ctx context.Context, w *waiting) (Reply, error) {
	if w.Protected {
		switch allowed, err := dialog.Confirm(ctx, w.Text()); {
		case allowed:
			return Reply{Choice: AllowOnce}, nil
		case !errors.Is(err, dialog.ErrUnavailable):
			return Reply{Choice: Deny}, err
		}
	}
	g.mu.Lock()
	own, panel, console := g.terminals[w.Session], g.panel, g.console
	g.mu.Unlock()
	inWords := w.Kind != HandoverAsk
	switch {
	case own != nil && inWords:
		return (*own)(ctx, w.Prompt)
	case panel != nil && panel():
		g.mu.Lock()
		w.listed = true
		g.mu.Unlock()
		g.changed()
		select {
		case reply := <-w.reply:
			return reply, nil
		case <-ctx.Done():
			return Reply{}, context.Cause(ctx)
		}
	case console != nil && inWords:
		return console(ctx, w.Prompt)
	}
	return Reply{}, errNoWayToAsk
}

func (p Prompt) tidy() Prompt {
	p.Who, p.Site, p.Control = line(p.Who, maxLabelText), line(p.Site, maxValueText), line(p.Control, maxLabelText)
	p.Title, p.Detail = printable(p.Title, maxValueText), line(p.Detail, maxValueText)
	fields, choices := []Field{}, []Choice{}
	for _, f := range p.Fields[:min(len(p.Fields), maxFields)] {
		fields = append(fields, Field{line(f.Label, maxLabelText), printable(f.Value, maxValueText)})
	}
	if more := len(p.Fields) - maxFields; more > 0 {
		fields = append(fields, Field{"Not shown", fmt.Sprintf("%d more fields", more)})
	}
	for _, c := range p.Choices {
		choices = append(choices, Choice{c.ID, line(c.Label, maxLabelText)})
	}
	p.Fields, p.Choices = fields, choices
	return p
}

// printable drops what could move a terminal's cursor or reorder the text.
func printable(text string, most int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		switch {
		case r != '\n' && (unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp)):
			return ' '
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text))
	if len(runes) > most {
		return fmt.Sprintf("%s… (%d more characters)", string(runes[:most]), len(runes)-most)
	}
	return string(runes)
}

func line(text string, most int) string {
	return printable(strings.Join(strings.Fields(text), " "), most)
}

// Text is the prompt without its choices, for a terminal or a dialog.
func (p Prompt) Text() string {
	var b strings.Builder
	// Indenting keeps a value from passing for a line of the prompt.
	indent := strings.NewReplacer("\n", "\n      ")
	fmt.Fprintf(&b, "%s: %s\n", p.Who, indent.Replace(p.Title))
	if p.Detail != "" {
		b.WriteString(p.Detail + "\n")
	}
	for _, f := range append([]Field{{"Site", p.Site}, {"Control", p.Control}}, p.Fields...) {
		if f.Value != "" {
			fmt.Fprintf(&b, "  %s: %s\n", f.Label, indent.Replace(f.Value))
		}
	}
	return b.String()
}
