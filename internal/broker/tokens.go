package broker

import (
	"sync"

	"tabrein/internal/home"
	"tabrein/internal/session"
)

// A caller is whoever holds one token.
type caller struct {
	owner  bool   // it has the home's own token
	client string // or one from `tabrein connect --http`
	// Or it is a run of an agent CLI, bound to one session.
	session, name string
}

// scope keeps the sessions of different tokens apart, whatever keys they pick.
func (c caller) scope(kind session.Kind, key string) string {
	switch {
	case c.session != "":
		return c.session
	case c.owner:
		return kind.ID(key)
	}
	return kind.ID(key + "@" + c.client)
}

// tokens knows who may call. It reads the home each time, so that a token
// that is revoked or replaced there stops working at once.
type tokens struct {
	dir  home.Dir
	mu   sync.Mutex
	runs map[string]caller // by digest
}

func newTokens(dir home.Dir) *tokens { return &tokens{dir: dir, runs: map[string]caller{}} }

// stored finds the owner's or a client's token by its digest.
func (t *tokens) stored(match func(digest string) bool) (who caller, digest string, ok bool) {
	if token, err := t.dir.Token(); err == nil && match(home.Digest(token)) {
		return caller{owner: true}, home.Digest(token), true
	}
	clients, _ := t.dir.Clients() // a damaged file admits nobody
	for name, digest := range clients {
		if match(digest) {
			return caller{client: name}, digest, true
		}
	}
	return caller{}, "", false
}

// holder compares digests, whose timing says nothing about a token.
func (t *tokens) holder(token string) (caller, bool) {
	digest := home.Digest(token)
	t.mu.Lock()
	who, ok := t.runs[digest]
	t.mu.Unlock()
	if !ok {
		who, _, ok = t.stored(func(d string) bool { return d == digest })
	}
	return who, ok
}

// lend makes a token that exists only in memory, and only for /mcp.
func (t *tokens) lend(sessionID, name string) (token string, revoke func()) {
	token = home.NewToken()
	digest := home.Digest(token)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.runs[digest] = caller{session: sessionID, name: name}
	return token, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.runs, digest)
	}
}

// lent reports whether an agent CLI is running.
func (t *tokens) lent() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.runs) > 0
}
