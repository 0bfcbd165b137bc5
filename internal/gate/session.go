package gate

import (
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"tabrein/internal/gate/policy"
	"tabrein/internal/home"
)

const (
	recordsFolder = "gate"
	recordLasts   = 30 * 24 * time.Hour // unused, when its session never ended
	maxSources    = 500                 // past it, one source stands for the rest
	maxRemembered = 2000                // scopes, or denials, in one record
	lazySave      = 2 * time.Second
)

// record is what a session must not forget when the broker restarts.
type record struct {
	Sources  []policy.Source       `json:"sources"`
	SignedIn map[string]bool       `json:"signedIn"` // by site; false means only that a password went before
	Visited  map[string]bool       `json:"visited"`  // scopes whose cookies were checked
	Grants   []Grant               `json:"grants"`
	Denials  map[string]int        `json:"denials"` // by a matter's key
	Tabs     map[string]*tabRecord `json:"tabs"`
}

// A Session is one agent's task, as the gate knows it.
type Session struct {
	gate     *Gate
	id, name string
	saving   sync.Mutex // orders writes of the record; taken before the gate's lock

	record  record
	unsaved bool        // the record has changed in a way that matters for safety
	later   *time.Timer // saves changes that only spare prompts
	calls   map[*call]bool
	tabs    map[string]*Tab
	notes   []Note
	open    *openPrompt
	shown   shownLinks
}

var errEnded = errors.New("the session ended")

// Session returns the session with this id, with its record if it has one.
// Prompts show the name.
func (g *Gate) Session(id, name string) (*Session, error) {
	g.saving.Lock()
	defer g.saving.Unlock()
	g.mu.Lock()
	s := g.sessions[id]
	g.mu.Unlock()
	if s != nil {
		return s, nil
	}
	s = &Session{gate: g, id: id, name: name, calls: map[*call]bool{}, tabs: map[string]*Tab{}}
	lost, err := load(s.path(), &s.record)
	if err != nil {
		return nil, err
	}
	if lost {
		s.learn(policy.Source{Name: "whatever it read before its record was lost"})
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.sessions[id] = s
	return s, nil
}

func (s *Session) path() string {
	return s.gate.Dir.Path(recordsFolder, policy.Digest(s.id)+".json")
}

// End denies what the session has waiting, and forgets its record and grants.
// Do not call it when the broker merely stops.
func (s *Session) End() { s.end(false) }

// Suspend is End for an agent that may come back under the same id, still
// knowing what it read: the private sources stay on record.
func (s *Session) Suspend() { s.end(true) }

func (s *Session) end(remember bool) {
	g := s.gate
	defer g.changed()
	s.saving.Lock()
	defer s.saving.Unlock()
	g.mu.Lock()
	if g.sessions[s.id] != s {
		g.mu.Unlock()
		return
	}
	delete(g.sessions, s.id)
	for _, w := range g.prompts {
		if w.Session == s.id && w.Kind != Warning {
			w.cancel(errEnded)
		}
	}
	kept := record{Sources: slices.Clone(s.record.Sources), Visited: maps.Clone(s.record.Visited), SignedIn: maps.Clone(s.record.SignedIn)}
	g.mu.Unlock()
	if !remember || len(kept.Sources) == 0 {
		_ = os.Remove(s.path()) // most sessions have none; one that stays is forgotten later
	} else if err := home.Save(s.path(), formatVersion, kept); err != nil {
		slog.Warn("cannot save a session's record", "error", err)
	}
}

// Close saves what has not been saved. Call it when the broker stops.
func (g *Gate) Close() {
	g.mu.Lock()
	var pending []*Session
	for _, s := range g.sessions {
		if s.later != nil && s.later.Stop() {
			s.later, s.unsaved, pending = nil, true, append(pending, s)
		}
	}
	g.mu.Unlock()
	for _, s := range pending {
		s.saveOrWarn()
	}
}

// Reconsider lets a session ask again for what was denied. Call it when the
// person has spoken to the agent since.
func (g *Gate) Reconsider(sessionID string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if s := g.sessions[sessionID]; s != nil && len(s.record.Denials) > 0 {
		s.record.Denials = nil
		s.saveLater()
	}
}

// ReadFile notes that the session has read a file, or is about to upload it.
// Attached says that the person gave it to this task.
func (s *Session) ReadFile(key string, attached bool) {
	s.gate.mu.Lock()
	defer s.gate.mu.Unlock()
	s.learn(policy.Source{Name: "the file " + key, Given: attached})
}

// ReadTabs notes that the session has seen the titles of other tabs.
func (s *Session) ReadTabs() {
	s.gate.mu.Lock()
	defer s.gate.mu.Unlock()
	s.learn(policy.Source{Name: "the list of your tabs"})
}

// learn needs the lock. Finish saves the record before the agent gets the data.
func (s *Session) learn(source policy.Source) {
	if len(s.record.Sources) >= maxSources && !slices.Contains(s.record.Sources, source) {
		source = policy.Source{Name: "many other sources"}
	}
	if !slices.Contains(s.record.Sources, source) {
		s.record.Sources, s.unsaved = append(s.record.Sources, source), true
	}
}

// put sets a key in a map that may be nil, and keeps it to maxRemembered.
func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	if _, known := (*m)[key]; !known && len(*m) >= maxRemembered {
		for other := range *m {
			delete(*m, other)
			break
		}
	}
	(*m)[key] = value
}

// saveLater needs the lock.
func (s *Session) saveLater() {
	if s.later == nil {
		s.later = time.AfterFunc(lazySave, func() {
			s.gate.mu.Lock()
			s.later, s.unsaved = nil, true
			s.gate.mu.Unlock()
			s.saveOrWarn()
		})
	}
}

func (s *Session) saveOrWarn() {
	if err := s.save(); err != nil {
		slog.Warn("cannot save a session's record", "error", err)
	}
}

// save returns once every change so far that matters is on disk.
func (s *Session) save() error {
	g := s.gate
	s.saving.Lock()
	defer s.saving.Unlock()
	g.mu.Lock()
	if !s.unsaved || g.sessions[s.id] != s {
		g.mu.Unlock()
		return nil
	}
	data, err := json.Marshal(s.record)
	s.unsaved = false
	g.mu.Unlock()
	if err == nil {
		err = home.Save(s.path(), formatVersion, json.RawMessage(data))
	}
	if err != nil {
		g.mu.Lock()
		s.unsaved = true
		g.mu.Unlock()
	}
	return err
}

func (g *Gate) forgetOldRecords() {
	files, _ := os.ReadDir(g.Dir.Path(recordsFolder)) // there is none at first
	for _, f := range files {
		if info, err := f.Info(); err == nil && time.Since(info.ModTime()) > recordLasts && filepath.Ext(f.Name()) == ".json" {
			_ = os.Remove(g.Dir.Path(recordsFolder, f.Name()))
		}
	}
}
