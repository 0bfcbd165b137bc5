package gate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"tabrein/internal/activity"
	"tabrein/internal/fault"
	"tabrein/internal/gate/policy"
	"tabrein/internal/site"
)

const (
	maxNotes      = 8               // kept for the next result; older ones go
	resultMargin  = 2 * time.Second // of a call's time, kept back from a prompt
	progressEvery = 3 * time.Second
)

// A Call is one use of a tool.
type Call struct {
	Tool     string
	Class    Class
	Args     []byte
	Progress func(string) // may be nil
}

// A Note tells the agent how a request ended that no call was waiting for.
type Note struct {
	Text  string // tabrein's own words
	Shown string // the page's
}

// call is a Call under way. What the person approves during it lasts as long
// as it does, so that it asks once.
type call struct {
	Call
	ctx    context.Context // its tab's requests arrive under another context, and must end with this one
	cancel context.CancelCauseFunc

	address   string          // the last that it dealt with
	approved  bool            // the person approved its action
	completed bool            // its keys have finished one thing already
	cleared   clearance       // protected sites and flows of data that they approved
	owes      []string        // protected addresses that it saw without asking
	opening   string          // the address that Open let through
	composed  []policy.Source // what the agent had read when it wrote that address
	failure   error           // of a request that started during it
	done      bool
}

type callKey struct{}

// callOf returns a stand-in for a context that is not a call's.
func callOf(ctx context.Context) *call {
	if c, ok := ctx.Value(callKey{}).(*call); ok {
		return c
	}
	return &call{done: true}
}

// Begin starts a call. Pass its context to everything that the call does, and
// to [Session.Finish]. After an error, which it logs, there is nothing to finish.
func (s *Session) Begin(ctx context.Context, about Call) (context.Context, error) {
	c := &call{Call: about}
	s.gate.mu.Lock()
	if s.gate.stopped {
		s.gate.mu.Unlock()
		s.logCall(c, "", errStopped)
		return ctx, errStopped
	}
	defer s.gate.mu.Unlock()
	ctx, c.cancel = context.WithCancelCause(context.WithValue(ctx, callKey{}, c))
	c.ctx, s.calls[c] = ctx, true
	return ctx, nil
}

// Finish ends a call that had this outcome, and returns its true one. If that
// is an error and err was not, the call's result must not reach the agent.
func (s *Session) Finish(ctx context.Context, err error) (notes []Note, _ error) {
	g, c := s.gate, callOf(ctx)
	g.mu.Lock()
	owes, begun := c.owes, s.calls[c]
	g.mu.Unlock()
	if !begun {
		return nil, err
	}
	for _, address := range owes {
		if fault.Is(err, fault.Denied) {
			err = fault.From(err).Showing("")
		} else if err != nil && fault.From(err).Shown == "" {
			break
		} else if _, denial := s.permit(ctx, c, c.looking(address)); denial != nil {
			err = denial
		}
	}
	if unsaved := s.save(); unsaved != nil && c.Class == Read {
		err = unsaved // the agent must not learn what a restart would make the gate forget
	} else if unsaved != nil {
		e := fault.From(unsaved)
		err = fault.New(e.Code, e.Cause+", so the result is withheld, though the action may have happened", e.Next)
	}

	g.mu.Lock()
	c.done = true
	delete(s.calls, c)
	switch {
	case errors.Is(context.Cause(ctx), errStopped) && !fault.Is(err, fault.Denied):
		err = fault.New(fault.Denied, errStopped.Cause+" during this call, which may have taken effect", errStopped.Next)
	case c.failure != nil && !fault.Is(err, fault.Interrupted) && !fault.Is(err, fault.NoTab) && !fault.Is(err, fault.NoBrowser):
		err = c.failure
	}
	notes, s.notes = s.notes, nil
	for _, t := range s.tabs {
		if t.turn != nil && t.turn.deciding != nil {
			notes = append(notes, Note{Text: "A request from tab " + t.id + " is waiting for the person's answer, and has not been sent."})
		}
	}
	address := c.address
	g.mu.Unlock()
	c.cancel(errFinished)
	s.logCall(c, address, err)
	return notes, err
}

// note needs the lock.
func (s *Session) note(n Note) {
	if !slices.Contains(s.notes, n) {
		s.notes = append(s.notes[max(0, len(s.notes)+1-maxNotes):], n)
	}
}

// within bounds a wait for the person, so that the call can still answer.
func (c *call) within(ctx context.Context, most time.Duration, silence error) (context.Context, context.CancelFunc) {
	if c.ctx == nil {
		return context.WithTimeoutCause(ctx, most, silence)
	}
	if end, ok := c.ctx.Deadline(); ok {
		most = min(most, time.Until(end)-resultMargin)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, most, silence)
	unhook := context.AfterFunc(c.ctx, func() {
		// A call that merely ended leaves its request's prompt standing.
		if !errors.Is(context.Cause(c.ctx), errFinished) {
			cancel()
		}
	})
	reported := make(chan struct{})
	go func() {
		defer close(reported)
		for c.Progress != nil && c.ctx.Err() == nil && ctx.Err() == nil {
			c.Progress("Waiting for the person's answer")
			select {
			case <-ctx.Done():
			case <-time.After(progressEvery):
			}
		}
	}()
	return ctx, func() {
		unhook()
		cancel()
		<-reported
	}
}

var errFinished = fmt.Errorf("the call is over: %w", context.Canceled)

func (s *Session) logCall(c *call, address string, err error) {
	outcome := "ok"
	if err != nil {
		outcome = string(fault.From(err).Code)
	}
	var parts []string
	for _, f := range c.arguments(logged) {
		parts = append(parts, f.Label+"="+f.Value)
	}
	s.log(activity.Entry{Kind: activity.Call, Tool: c.Tool, Class: string(c.Class), Site: site.Of(address), Text: strings.Join(parts, " "), Outcome: outcome})
}

func (s *Session) log(e activity.Entry) {
	e.Session, e.Who = s.id, s.name
	s.gate.log(e)
}

// arguments lists the call's arguments, with each text as show gives it.
func (c *call) arguments(show func(key, text string) string) (fields []Field) {
	var walk func(key string, v any)
	walk = func(key string, v any) {
		switch v := v.(type) {
		case map[string]any:
			for _, name := range slices.Sorted(maps.Keys(v)) {
				walk(name, v[name])
			}
		case []any:
			for _, item := range v {
				walk(key, item)
			}
		default:
			fields = append(fields, Field{key, show(key, fmt.Sprint(v))})
		}
	}
	var args map[string]any
	if json.Unmarshal(c.Args, &args) == nil {
		walk("", args)
	}
	return fields
}

// Any text that an agent writes can be a secret, so the log keeps only the
// arguments that are known not to be.
var harmlessArguments = []string{
	"ref", "tab", "from", "to", "part", "action", "direction", "button", "count", "modifiers", "x", "y", "seconds",
	"new_tab", "full_page", "marks", "urls", "accept", "reveal", "key", "files", "topic",
}

func logged(key, text string) string {
	switch {
	case slices.Contains(harmlessArguments, key), key == "keys" && !policy.Spells(text),
		key == "url" && (text == "back" || text == "forward" || text == "reload"):
		return text
	case key == "url" && strings.Contains(text, "://"):
		return policy.Plain(text)
	case key == "url" && site.Of("https://"+text) != "":
		return strings.TrimPrefix(policy.Plain("https://"+text), "https://")
	}
	return fmt.Sprintf("(%d characters)", utf8.RuneCountInString(text))
}
