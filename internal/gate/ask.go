package gate

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"tabrein/internal/fault"
	"tabrein/internal/gate/dialog"
)

const maxPrompts = 100 // waiting at once, over all sessions

// An Asker shows a prompt somewhere, and withdraws it when ctx ends.
type Asker func(context.Context, Prompt) (Reply, error)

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
func (g *Gate) Terminal(sessionID string, ask Asker) (remove func()) {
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

func oneAtATime(ask Asker) Asker {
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
