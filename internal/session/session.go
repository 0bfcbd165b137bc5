package session

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tabrein/internal/browser"
	"tabrein/internal/fault"
	"tabrein/internal/files"
	"tabrein/internal/gate"
	"tabrein/internal/outline"
	"tabrein/internal/page"
)

const (
	mostTabs = 100
	// saveEvery keeps the stored time of last use near enough for expiry.
	saveEvery = 5 * time.Minute
)

// A Session is one agent at work.
type Session struct {
	ID    string
	Gate  *gate.Session
	Files *files.Set

	registry *Registry
	refs     *page.Refs
	document lastDocument

	// The registry's lock guards the rest.
	name      string
	tabs      []*Tab
	current   *Tab
	popup     *Tab // has joined since the last result
	notes     []gate.Note
	downloads map[string]gate.Note // what was said of each unfinished one
	calls     int
	used      time.Time
	saved     time.Time
	unsaved   bool
	reserved  int // the highest ref that is stored as used
	ended     bool
	expiry    *time.Timer
}

// Browsers returns the browsers that the session can reach.
func (s *Session) Browsers() *browser.Set { return s.registry.Browsers }

// Begin starts a call. The function that it returns ends it, and gives what
// has happened since the last result.
func (s *Session) Begin() (end func() []gate.Note) {
	r := s.registry
	r.mu.Lock()
	s.calls++
	r.mu.Unlock()
	r.OnChange()
	return func() []gate.Note {
		r.mu.Lock()
		s.calls--
		s.used = time.Now()
		notes := s.notes
		due := s.unsaved || s.refs.Last() > s.reserved || (len(s.tabs) > 0 && time.Since(s.saved) > saveEvery)
		s.notes, s.unsaved = nil, false
		r.mu.Unlock()
		defer r.OnChange()
		if !due {
			return notes
		}
		if err := r.save(); err != nil {
			notes = append(notes, gate.Note{Text: "This session will not survive a restart. " + err.Error()})
		}
		return notes
	}
}

// tell leaves a note for the next result. It needs the lock.
func (s *Session) tell(note gate.Note) {
	const most = 10
	s.notes = append(s.notes[max(0, len(s.notes)+1-most):], note)
}

// own needs the lock.
func (s *Session) own(t *Tab) error {
	if s.ended {
		return errEnded
	}
	if len(s.tabs) >= mostTabs {
		return fault.New(fault.TooLarge, fmt.Sprintf("this session has %d tabs already", mostTabs), `Close some with tabs {action: "close"}.`)
	}
	t.owner, t.gone, t.how, t.handed = s, nil, gate.Opened, false
	s.tabs, s.unsaved = append(s.tabs, t), true
	return nil
}

// Where names the tab of a call. Its zero value is the current tab.
type Where struct {
	Tab string
	Ref int
	// New asks for a new tab, and OrNew for one if there is no current tab.
	New, OrNew bool
}

// A Result is a report from a tab.
type Result struct {
	page.Report
	Tab string
	// Withhold is for a result that never reaches the agent, so that its changes are told again.
	Withhold func()
}

var errNoTab = fault.New(fault.NoTab, "this session has no tab", `Navigate to open one, or ask for one with tabs {action: "request"}.`)

// find needs the lock.
func (s *Session) find(w Where, refTab *Tab) (*Tab, error) {
	t := s.current
	switch {
	case w.New, w.OrNew && w.Tab == "" && (t == nil || t.owner != s):
		t = s.registry.tab("", "")
		if err := s.own(t); err != nil {
			delete(s.registry.tabs, t.ID)
			return nil, err
		}
		return t, nil
	case refTab != nil:
		t = refTab
	case w.Tab != "":
		if t = s.registry.tabs[w.Tab]; t == nil {
			return nil, fault.New(fault.NoTab, fmt.Sprintf("there is no tab %.20q", w.Tab), "List them with tabs.")
		}
	case t == nil:
		return nil, errNoTab
	}
	if t.owner == s {
		return t, nil
	}
	if t != s.current || t.gone == nil {
		return nil, fault.New(fault.NotOwner, t.ID+" is not this session's tab", `Ask the person for it with tabs {action: "request"}, or open your own.`)
	}
	// The agent hears of the loss once, so that keys meant for this tab do not go to another.
	if s.current = s.fallback(t); s.current == nil {
		s.current = t
		return nil, t.gone
	}
	gone := fault.From(t.gone)
	return nil, fault.New(gone.Code, gone.Cause, gone.Next+" The current tab is now "+s.current.ID+".")
}

// fallback is the tab to go on in after t. It needs the lock.
func (s *Session) fallback(t *Tab) *Tab {
	if t.opener != nil && t.opener.owner == s {
		return t.opener
	}
	if len(s.tabs) == 0 {
		return nil
	}
	return s.tabs[len(s.tabs)-1]
}

// tabOf returns the tab whose page has a ref, or nil.
func (s *Session) tabOf(ref int) *Tab {
	s.registry.mu.Lock()
	pages := map[*Tab]*control{}
	for _, t := range s.tabs {
		pages[t] = t.control
	}
	s.registry.mu.Unlock()
	for t, c := range pages {
		if c != nil && c.page.Has(ref) {
			return t
		}
	}
	return nil
}

// Use runs work in a tab, after the calls that came before it, and makes that
// the current tab. If work opens a pop-up or closes its tab, the result goes
// on to show the tab that is current then.
func (s *Session) Use(ctx context.Context, w Where, work func(context.Context, *page.Page) (page.Report, error)) (Result, error) {
	return s.UseAfter(ctx, w, nil, work)
}

// A pop-up that only starts a download or finishes a sign-in closes at once.
const popupClosed = "a pop-up opened and closed again"

// UseAfter is Use with a check that runs in the tab's turn, but before a new tab is opened.
func (s *Session) UseAfter(ctx context.Context, w Where, check func() error, work func(context.Context, *page.Page) (page.Report, error)) (Result, error) {
	result, t, err := s.inTurn(ctx, w, check, work)
	if err != nil {
		return result, err
	}
	s.registry.mu.Lock()
	next, isNew, why := s.popup, true, "opened "
	if next != nil && next != t && next.gone == page.ErrClosed { //nolint:errorlint // stored as it is
		result.Notes = append(result.Notes, popupClosed)
	}
	if s.popup = nil; next == nil || next == t || next.owner != s {
		next = nil
	}
	if next == nil && t.owner == nil && t.gone == page.ErrClosed { //nolint:errorlint // stored as it is
		next, isNew, why = s.fallback(t), false, "back in "
		s.current = next
	}
	s.registry.mu.Unlock()
	if next == nil {
		return result, nil
	}
	shown, err := s.show(ctx, next, isNew)
	if fault.Is(err, fault.NoTab) || (err == nil && shown.Shown == "" && isNew) {
		s.registry.mu.Lock()
		s.current = t
		s.registry.mu.Unlock()
		result.Notes = append(result.Notes, popupClosed)
		return result, nil
	}
	if err != nil {
		failure := fault.From(err)
		return shown, fault.New(failure.Code, "that was done and "+why+next.ID+", but "+failure.Cause, failure.Next).Showing(failure.Shown)
	}
	if result.Withhold != nil {
		result.Withhold()
	}
	notes := slices.DeleteFunc(result.Notes, func(note string) bool { return note == page.Unchanged })
	shown.Notes = slices.Concat(notes, []string{why + next.ID + ", which is now the current tab"}, shown.Notes)
	return shown, nil
}

func (s *Session) inTurn(ctx context.Context, w Where, check func() error, work func(context.Context, *page.Page) (page.Report, error)) (Result, *Tab, error) {
	var refTab *Tab
	if w.Ref != 0 {
		if refTab = s.tabOf(w.Ref); refTab == nil && w.Ref > s.refs.Last() {
			return Result{}, nil, fault.New(fault.StaleRef, "this session was never shown "+outline.Ref(w.Ref), "Take a snapshot and use a ref from it.")
		}
	}
	r := s.registry
	r.mu.Lock()
	t, err := s.find(w, refTab)
	previous := s.current
	var turn turn
	if err == nil {
		turn, err = t.queue.join()
		s.unsaved = s.unsaved || s.current != t
		s.current = t
	}
	r.mu.Unlock()
	Queued(ctx)
	if err != nil {
		return Result{}, nil, err
	}
	defer turn.leave()
	if err = turn.wait(ctx); err == nil && check != nil {
		err = check()
	}
	var p *page.Page
	if err == nil {
		p, err = t.attach(ctx, s)
	}
	if err != nil {
		t.dropIfUnopened(s, previous, err)
		if w.OrNew && w.Tab == "" && fault.Is(err, fault.NoTab) {
			// The current tab went while no broker was watching.
			return s.inTurn(ctx, Where{New: true}, check, work)
		}
		return Result{}, t, err
	}
	p, report, err := t.outlastViewer(ctx, s, p, work)
	return Result{report, t.ID, p.Withhold}, t, err
}
