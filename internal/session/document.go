package session

import (
	"context"
	"crypto/sha256"
	"sync"
	"time"

	"tabrein/internal/extract"
)

// keepDocument is how long a document's text is kept for its next part.
const keepDocument = 2 * time.Minute

// A lastDocument spares a long PDF from being read again for each part.
type lastDocument struct {
	mu     sync.Mutex
	name   string
	sum    [sha256.Size]byte
	result extract.Result
	forget *time.Timer
}

// Extract is [extract.Document], but remembers the session's last one for a while.
func (s *Session) Extract(ctx context.Context, name string, data []byte) (extract.Result, error) {
	last, sum := &s.document, sha256.Sum256(data)
	last.mu.Lock()
	result, known := last.result, last.sum == sum && last.name == name
	last.mu.Unlock()
	if !known {
		var err error
		if result, err = extract.Document(ctx, name, data, s.registry.Dir.Path("cache")); err != nil {
			return result, err
		}
	}
	last.mu.Lock()
	defer last.mu.Unlock()
	if last.forget != nil {
		last.forget.Stop()
	}
	last.name, last.sum, last.result = name, sum, result
	last.forget = time.AfterFunc(keepDocument, func() {
		last.mu.Lock()
		defer last.mu.Unlock()
		last.sum, last.result = [sha256.Size]byte{}, extract.Result{}
	})
	return result, nil
}
