package client

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"tabrein/internal/fault"
	"tabrein/internal/home"
)

const (
	handshakeLimit = 5 * time.Second
	writeLimit     = 10 * time.Second
)

var errUnproven = errors.New("what answers there does not know this token")

// direct ignores proxies in the environment, and keeps no idle connection.
var direct = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// A conn is one connection to a broker that has proved itself.
type conn struct {
	socket  *websocket.Conn
	version string
	lost    chan struct{}
	lostAt  time.Time // set before lost is closed

	mu      sync.Mutex
	lastID  int
	pending map[int]*exchange
}

// An exchange is a request that was, or may have been, delivered.
type exchange struct {
	conn    *conn
	id      int
	onEvent func(json.RawMessage)
	end     chan Reply
}

// dial connects to the broker at url. It must be listening on port, unless the
// login is forwarded.
func dial(ctx context.Context, url string, login Login, port int) (*conn, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeLimit)
	defer cancel()
	// A container knows the machine by another name, which the broker would refuse.
	socket, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{HTTPClient: direct, Host: "localhost"})
	if err != nil {
		return nil, err
	}
	version, err := handshake(ctx, socket, login, port)
	if err != nil {
		_ = socket.CloseNow()
		return nil, err
	}
	socket.SetReadLimit(maxReply)
	c := &conn{socket: socket, version: version, lost: make(chan struct{}), pending: map[int]*exchange{}}
	go c.read()
	return c, nil
}

func handshake(ctx context.Context, socket *websocket.Conn, login Login, port int) (version string, err error) {
	digest, nonce := home.Digest(login.Token), rand.Text()
	if err := wsjson.Write(ctx, socket, Challenge{Hint(digest), nonce}); err != nil {
		return "", err
	}
	var proof Proof
	if err := wsjson.Read(ctx, socket, &proof); err != nil {
		return "", err
	}
	if !hmac.Equal([]byte(proof.MAC), []byte(proof.Sign(digest, nonce))) || !login.Forwarded && proof.Port != port {
		return "", errUnproven
	}
	return proof.Version, wsjson.Write(ctx, socket, login)
}

func (c *conn) read() {
	for {
		var reply Reply
		if wsjson.Read(context.Background(), c.socket, &reply) != nil {
			break
		}
		c.mu.Lock()
		x := c.pending[reply.ID]
		if reply.Event == nil {
			delete(c.pending, reply.ID)
		}
		c.mu.Unlock()
		switch {
		case x == nil:
		case reply.Event == nil:
			x.end <- reply
		case x.onEvent != nil:
			x.onEvent(reply.Event)
		}
	}
	_ = c.socket.CloseNow()
	c.lostAt = time.Now()
	close(c.lost)
}

func (c *conn) close() {
	_ = c.socket.CloseNow()
	<-c.lost
}

// write does not take the caller's context, whose end would close the socket
// under every other exchange.
func (c *conn) write(r Request) {
	ctx, cancel := context.WithTimeout(context.Background(), writeLimit)
	defer cancel()
	if wsjson.Write(ctx, c.socket, r) != nil {
		_ = c.socket.CloseNow()
	}
}

func (c *conn) send(op string, params json.RawMessage, onEvent func(json.RawMessage)) *exchange {
	c.mu.Lock()
	c.lastID++
	x := &exchange{conn: c, id: c.lastID, onEvent: onEvent, end: make(chan Reply, 1)}
	c.pending[x.id] = x
	c.mu.Unlock()
	c.write(Request{ID: x.id, Op: op, Params: params})
	return x
}

// wait decodes the exchange's result into result, unless that is nil.
func (x *exchange) wait(ctx context.Context, result any) error {
	var reply Reply
	select {
	case reply = <-x.end:
	case <-ctx.Done():
		x.conn.mu.Lock()
		delete(x.conn.pending, x.id)
		x.conn.mu.Unlock()
		x.conn.write(Request{ID: x.id, Cancel: true})
		return fault.From(ctx.Err())
	case <-x.conn.lost:
		select {
		case reply = <-x.end:
		default:
			return fault.New(fault.Interrupted, "the broker went away during the call, which may or may not have taken effect",
				"Take a snapshot before repeating it.")
		}
	}
	if reply.Error != nil {
		return reply.Error
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(reply.Result, result)
}
