package rig

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/coder/websocket"
)

// A line is a DevTools connection. It shares no code with the product, which it checks.
type line struct {
	socket *websocket.Conn
	closed chan struct{}

	mu      sync.Mutex
	last    int
	waiting map[int]chan reply
}

type reply struct {
	ID     int
	Result json.RawMessage
	Error  *struct{ Message string }
}

var errLineClosed = errors.New("the browser has gone")

func dial(address string) (*line, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, address, nil)
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	l := &line{socket: socket, closed: make(chan struct{}), waiting: map[int]chan reply{}}
	go l.read()
	return l, nil
}

func (l *line) read() {
	defer close(l.closed)
	for {
		_, data, err := l.socket.Read(context.Background())
		if err != nil {
			return
		}
		var r reply
		if json.Unmarshal(data, &r) != nil {
			continue
		}
		l.mu.Lock()
		if waiter := l.waiting[r.ID]; waiter != nil {
			waiter <- r
		}
		l.mu.Unlock()
	}
}

// call runs a command, on the browser if session is empty. out may be nil.
func (l *line) call(ctx context.Context, session, method string, params Args, out any) error {
	if l == nil {
		return errLineClosed
	}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	answer := make(chan reply, 1)
	l.mu.Lock()
	l.last++
	id := l.last
	l.waiting[id] = answer
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.waiting, id)
	}()

	data, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  Args   `json:"params,omitempty"`
	}{id, session, method, params})
	if err == nil {
		// A write that is cancelled would close the socket for everyone.
		err = l.socket.Write(context.Background(), websocket.MessageText, data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	select {
	case <-ctx.Done():
		return fmt.Errorf("%s: %w", method, ctx.Err())
	case <-l.closed:
		return errLineClosed
	case r := <-answer:
		if r.Error != nil {
			return fmt.Errorf("%s: %s", method, r.Error.Message)
		}
		if out == nil {
			return nil
		}
		return json.Unmarshal(r.Result, out)
	}
}
