// Package channel is the broker's half of the sealed connection to the
// extension; extension/worker/channel.js is the other. Start with [Accept].
package channel

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"errors"
)

// A Wire carries whole messages, such as a WebSocket's.
type Wire interface {
	Read(ctx context.Context) ([]byte, error)
	Write(ctx context.Context, data []byte) error
}

// ErrFrame means that a frame was altered, replayed, dropped or reordered.
var ErrFrame = errors.New("a frame did not open")

// A Channel seals what it writes and opens what it reads. One goroutine may
// read while another writes.
type Channel struct {
	wire    Wire
	in, out direction
	broken  bool
}

// A direction's nonce counts its frames, so each opens in one place only.
type direction struct {
	aead  cipher.AEAD
	count uint64
}

func newDirection(key []byte) (direction, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return direction{}, err
	}
	aead, err := cipher.NewGCM(block)
	return direction{aead: aead}, err
}

func (d *direction) nonce() []byte {
	d.count++
	return binary.BigEndian.AppendUint64(make([]byte, 4, 12), d.count-1)
}

// Read returns the next frame's content. After [ErrFrame] nothing more opens.
func (c *Channel) Read(ctx context.Context) ([]byte, error) {
	if c.broken {
		return nil, ErrFrame
	}
	frame, err := c.wire.Read(ctx)
	if err != nil {
		return nil, err
	}
	data, err := c.in.aead.Open(frame[:0], c.in.nonce(), frame, nil)
	if err != nil {
		c.broken = true
		return nil, ErrFrame
	}
	return data, nil
}

// Write sends data as one frame.
func (c *Channel) Write(ctx context.Context, data []byte) error {
	return c.wire.Write(ctx, c.out.aead.Seal(nil, c.out.nonce(), data, nil))
}
