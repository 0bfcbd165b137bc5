package client

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabrein/internal/fault"
	"tabrein/internal/home"
	"tabrein/internal/version"
)

// A mock listens where a home says that its broker does.
type mock struct {
	dir    home.Dir
	server *httptest.Server
	// prove answers the challenge; answer says whether to reply to a request or hang up.
	prove  func(honest Proof, digest, nonce string) Proof
	answer func(Request) bool

	mu      sync.Mutex
	heard   []string
	sockets []*websocket.Conn
	serving sync.WaitGroup
}

func newMock(t *testing.T) *mock {
	m := &mock{
		dir:    home.Dir(t.TempDir()),
		prove:  func(honest Proof, _, _ string) Proof { return honest },
		answer: func(Request) bool { return true },
	}
	m.server = httptest.NewServer(m)
	t.Cleanup(m.server.Close)
	if err := m.dir.Setup(); err != nil {
		t.Fatal(err)
	}
	if err := (&Seat{dir: m.dir}).Announce(m.port()); err != nil {
		t.Fatal(err)
	}
	return m
}

func (m *mock) port() int { return m.server.Listener.Addr().(*net.TCPAddr).Port }

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.serving.Add(1)
	defer m.serving.Done()
	socket, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = socket.CloseNow() }()
	m.mu.Lock()
	m.sockets, m.heard = append(m.sockets, socket), append(m.heard, fmt.Sprint(r.URL, r.Header))
	m.mu.Unlock()
	ctx := context.Background()
	read := func(v any) bool {
		_, data, err := socket.Read(ctx)
		m.mu.Lock()
		defer m.mu.Unlock()
		m.heard = append(m.heard, string(data))
		return err == nil && json.Unmarshal(data, v) == nil
	}
	var challenge Challenge
	read(&challenge)
	token, _ := m.dir.Token()
	proof := Proof{Version: version.Number, Port: m.port()}
	proof.MAC = proof.Sign(home.Digest(token), challenge.Nonce)
	_ = wsjson.Write(ctx, socket, m.prove(proof, home.Digest(token), challenge.Nonce))
	read(new(Login))
	for req := new(Request); read(req) && m.answer(*req); req = new(Request) {
		_ = wsjson.Write(ctx, socket, Reply{ID: req.ID, Result: json.RawMessage(`{"content":[]}`)})
	}
}

func (m *mock) hangUp() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, socket := range m.sockets {
		_ = socket.CloseNow()
	}
}

// transcript is everything that c sent.
func (m *mock) transcript(c *Client) string {
	c.Close()
	m.serving.Wait()
	return strings.Join(m.heard, "\n")
}

func TestTokenGoesOnlyToTheBroker(t *testing.T) {
	for name, prove := range map[string]func(p Proof, digest, nonce string) Proof{
		"no proof":                       func(Proof, string, string) Proof { return Proof{} },
		"another token's":                func(p Proof, _, nonce string) Proof { p.MAC = p.Sign(home.Digest("other"), nonce); return p },
		"one made from the hint":         func(p Proof, digest, nonce string) Proof { p.MAC = p.Sign(Hint(digest), nonce); return p },
		"an old one":                     func(p Proof, digest, _ string) Proof { p.MAC = p.Sign(digest, "earlier"); return p },
		"that of a broker on other port": func(p Proof, digest, nonce string) Proof { p.Port++; p.MAC = p.Sign(digest, nonce); return p },
	} {
		m := newMock(t)
		m.prove = prove
		c := Local(m.dir)
		if _, err := c.Status(t.Context()); !fault.Is(err, fault.NoBroker) {
			t.Errorf("%s: got %v", name, err)
		}
		token, _ := m.dir.Token()
		if sent := m.transcript(c); !strings.Contains(sent, "nonce") || strings.Contains(sent, token) || strings.Contains(sent, home.Digest(token)) {
			t.Errorf("%s: sent %s", name, sent)
		}
	}
}

func TestCutCallIsNotSentAgain(t *testing.T) {
	m := newMock(t)
	m.answer = func(r Request) bool { return !strings.Contains(string(r.Params), "pay") }
	c := Local(m.dir)
	if _, err := c.Call(t.Context(), Call{Tool: "pay"}, nil); !fault.Is(err, fault.Interrupted) {
		t.Errorf("got %v", err)
	}
	if _, err := c.Call(t.Context(), Call{Tool: "look"}, nil); err != nil {
		t.Errorf("the next call: %v", err)
	}
	if sent := m.transcript(c); strings.Count(sent, `"pay"`) != 1 {
		t.Errorf("sent %s", sent)
	}
}

func TestCallAfterALostConnectionWorks(t *testing.T) {
	m := newMock(t)
	c := Local(m.dir)
	defer c.Close()
	for range 50 {
		if _, err := c.Call(t.Context(), Call{Tool: "look"}, nil); err != nil {
			t.Fatal(err)
		}
		m.hangUp()
	}
}

func TestQueuedCallsKeepTheirOrder(t *testing.T) {
	m := newMock(t)
	c := Local(m.dir)
	var queued []func(context.Context) (*mcp.CallToolResult, error)
	for i := range 20 {
		queued = append(queued, c.Queue(Call{Tool: fmt.Sprintf("tool%02d", i)}, nil))
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := queued[7](cancelled); !fault.Is(err, fault.Interrupted) {
		t.Errorf("a cancelled call gave %v", err)
	}
	var group sync.WaitGroup
	for i := len(queued) - 1; i >= 0; i-- {
		if i != 7 {
			group.Go(func() { _, _ = queued[i](t.Context()) })
		}
	}
	group.Wait()
	sent := m.transcript(c)
	for i, at := 0, 0; i < len(queued); i++ {
		next := strings.Index(sent, fmt.Sprintf("tool%02d", i))
		if (next < at) != (i == 7) {
			t.Fatalf("call %d is out of place in\n%s", i, sent)
		}
		at = max(at, next)
	}
}
