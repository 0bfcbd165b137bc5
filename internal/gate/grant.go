package gate

import (
	"cmp"
	"crypto/rand"
	"slices"
	"time"

	"tabrein/internal/activity"
	"tabrein/internal/fault"
	"tabrein/internal/home"
)

const settingsFile = "gate.json"

// settings is what the person chose in the panel.
type settings struct {
	Mode   Mode    `json:"mode"`
	Over   string  `json:"over"` // the config's mode at the time; a change there wins
	Grants []Grant `json:"grants"`
}

// GrantKind says what a grant lets through.
type GrantKind string

// The kinds of grant.
const (
	Saves GrantKind = "saves" // changes on a site, unless they are commands
	Data  GrantKind = "data"  // private data to a site, or to any
)

// A Grant is a choice that the person had remembered. None covers a protected
// site.
type Grant struct {
	ID      string    `json:"id"`
	Kind    GrantKind `json:"kind"`
	Site    string    `json:"site"`    // "" is any site
	Session string    `json:"session"` // "" is always
	Who     string    `json:"who"`     // the session's name
	Text    string    `json:"text"`    // the whole of it in words
	Since   time.Time `json:"since"`
}

// offers lists the grants that a prompt about this site can make, each with
// the ID of its choice.
func (s *Session) offers(kind GrantKind, site string) []Grant {
	what := map[GrantKind]string{Saves: "saves on ", Data: "data to "}[kind] + site
	offers := []Grant{
		{ID: string(kind) + "-task", Kind: kind, Site: site, Session: s.id, Who: s.name, Text: "For this task, allow " + what},
		{ID: string(kind) + "-always", Kind: kind, Site: site, Text: "Always allow " + what},
	}
	if kind == Data {
		offers = append(offers, Grant{ID: "anywhere-task", Kind: Data, Session: s.id, Who: s.name, Text: "For this task, allow data to any site"})
	}
	return offers
}

// granted needs the lock.
func (s *Session) granted(kind GrantKind, site string) bool {
	covers := func(g Grant) bool { return g.Kind == kind && (g.Site == site || (g.Site == "" && g.Session != "")) }
	return slices.ContainsFunc(s.record.Grants, covers) || slices.ContainsFunc(s.gate.settings.Grants, covers)
}

func (s *Session) grant(offer Grant) error {
	g := s.gate
	offer.ID, offer.Since = rand.Text(), time.Now()
	g.mu.Lock()
	list, save := &g.settings.Grants, g.saveSettings
	if offer.Session != "" {
		list, save, s.unsaved = &s.record.Grants, s.save, true
	}
	// Prompts that queued together can make the same offer.
	if !slices.ContainsFunc(*list, func(have Grant) bool { return have.Kind == offer.Kind && have.Site == offer.Site }) {
		*list = append(*list, offer)
	}
	g.mu.Unlock()
	g.changed()
	return save()
}

// Grants lists the lasting grants and those of live sessions, oldest first.
func (g *Gate) Grants() []Grant {
	g.mu.Lock()
	defer g.mu.Unlock()
	all := append([]Grant{}, g.settings.Grants...)
	for _, s := range g.sessions {
		all = append(all, s.record.Grants...)
	}
	slices.SortFunc(all, func(a, b Grant) int { return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.ID, b.ID)) })
	return all
}

// Revoke ends a grant.
func (g *Gate) Revoke(id string) error {
	var (
		revoked Grant
		save    func() error
	)
	take := func(list *[]Grant) bool {
		i := slices.IndexFunc(*list, func(grant Grant) bool { return grant.ID == id })
		if i >= 0 {
			revoked = (*list)[i]
			*list = slices.Delete(*list, i, i+1)
		}
		return i >= 0
	}
	g.mu.Lock()
	if take(&g.settings.Grants) {
		save = g.saveSettings
	}
	for _, s := range g.sessions {
		if take(&s.record.Grants) {
			save, s.unsaved = s.save, true
		}
	}
	g.mu.Unlock()
	if save == nil {
		return fault.New(fault.InvalidInput, "that grant has already ended", "Nothing more is needed.")
	}
	g.log(activity.Entry{Kind: activity.Setting, Site: revoked.Site, Text: revoked.Text, Outcome: "revoked"})
	return save()
}

func (g *Gate) saveSettings() error {
	g.saving.Lock()
	defer g.saving.Unlock()
	g.mu.Lock()
	stored := g.settings
	stored.Grants = slices.Clone(stored.Grants)
	g.mu.Unlock()
	return home.Save(g.Dir.Path(settingsFile), formatVersion, stored)
}
