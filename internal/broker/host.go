package broker

import (
	"fmt"

	"tabrein/internal/files"
)

// host is what conversations need of the broker: a chat.Host.
type host struct{ b *broker }

// Admit gives one run of an agent CLI its own token. Revoking it also cancels
// the calls that the run left behind.
func (h host) Admit(sessionID, name string) (url, token string, revoke func(), err error) {
	if _, err := h.b.sessions.Get(sessionID, displayName(name)); err != nil {
		return "", "", nil, err
	}
	token, withdraw := h.b.tokens.lend(sessionID, name)
	return fmt.Sprintf("http://127.0.0.1:%d/mcp", h.b.config.Port), token, func() {
		withdraw()
		h.b.calls.cancel(sessionID)
	}, nil
}

func (h host) Attach(sessionID, path string) (key string, err error) {
	s, err := h.b.sessions.Get(sessionID, "")
	if err != nil {
		return "", err
	}
	return s.Files.Add(path, files.Attachment)
}

// End is for a conversation that is deleted, and so will not come back with what it read.
func (h host) End(sessionID string) {
	h.b.endSession(sessionID)
	if record, err := h.b.gate.Session(sessionID, ""); err == nil {
		record.End()
	}
}
