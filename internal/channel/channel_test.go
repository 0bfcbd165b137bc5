package channel

import (
	"bufio"
	"bytes"
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const (
	origin     = "chrome-extension://test"
	credential = "the right credential"
)

// A peer is the extension's own channel.js, running in Node.
type peer struct {
	cmd     *exec.Cmd
	in      *bufio.Reader
	out     io.Writer
	failure bytes.Buffer
}

func startPeer(t *testing.T, args ...string) *peer {
	p := &peer{cmd: exec.CommandContext(t.Context(), "node", append([]string{"testdata/extension.mjs"}, args...)...)}
	p.cmd.Stderr = &p.failure
	out, outErr := p.cmd.StdinPipe()
	in, inErr := p.cmd.StdoutPipe()
	if err := errors.Join(outErr, inErr, p.cmd.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.cmd.Wait() })
	p.in, p.out = bufio.NewReader(in), out
	return p
}

func (p *peer) Read(context.Context) ([]byte, error) {
	line, err := p.in.ReadString('\n')
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(line)
}

func (p *peer) Write(_ context.Context, data []byte) error {
	_, err := fmt.Fprintln(p.out, base64.StdEncoding.EncodeToString(data))
	return err
}

// end waits for the peer to give up, and returns how many frames it still sent, and why.
func (p *peer) end() (frames int, why string) {
	rest, _ := io.ReadAll(p.in)
	_ = p.cmd.Wait()
	return bytes.Count(rest, []byte("\n")), strings.TrimSpace(p.failure.String())
}

// A tape is a wire that plays frames, and records those written.
type tape struct{ frames, written [][]byte }

func (w *tape) Read(context.Context) ([]byte, error) {
	if len(w.frames) == 0 {
		return nil, io.EOF
	}
	frame := slices.Clone(w.frames[0])
	w.frames = w.frames[1:]
	return frame, nil
}

func (w *tape) Write(_ context.Context, data []byte) error {
	w.written = append(w.written, data)
	return nil
}

func connect(t *testing.T) (*Channel, *peer) {
	p := startPeer(t, origin, credential)
	c, code, err := Accept(t.Context(), p, origin, []byte(credential))
	if err != nil || code != "" {
		t.Fatal(code, err)
	}
	if hello, err := c.Read(t.Context()); string(hello) != "hello" {
		t.Fatal(hello, err)
	}
	return c, p
}

func TestFramesCrossBothWays(t *testing.T) {
	c, _ := connect(t)
	for _, text := range []string{"", "héllo\x00🙂", strings.Repeat("x", 1<<20)} {
		if err := c.Write(t.Context(), []byte(text)); err != nil {
			t.Fatal(err)
		}
		if echo, err := c.Read(t.Context()); err != nil || string(echo) != text {
			t.Errorf("%d bytes came back as %d: %v", len(text), len(echo), err)
		}
	}
}

// Each mischief gets three good frames, and leaves only the first as it should be.
var mischiefs = map[string]func(f [][]byte) [][]byte{
	"replayed":  func(f [][]byte) [][]byte { return [][]byte{f[0], f[0], f[1]} },
	"reordered": func(f [][]byte) [][]byte { return [][]byte{f[0], f[2], f[1]} },
	"altered":   func(f [][]byte) [][]byte { f[1][0] ^= 1; return f },
	"cut short": func(f [][]byte) [][]byte { f[1] = f[1][:len(f[1])-1]; return f },
}

func TestTamperedFramesDoNotOpen(t *testing.T) {
	for name, mischief := range mischiefs {
		t.Run(name+" to the extension", func(t *testing.T) {
			c, p := connect(t)
			held := &tape{}
			c.wire = held
			for range 3 {
				_ = c.Write(t.Context(), []byte("same"))
			}
			for _, frame := range mischief(held.written) {
				_ = p.Write(t.Context(), frame)
			}
			if echoes, why := p.end(); echoes != 1 || why != "OperationError" {
				t.Errorf("%d frames opened, then %q", echoes, why)
			}
		})
		t.Run(name+" to the broker", func(t *testing.T) {
			c, p := connect(t)
			var echoes [][]byte
			for range 3 {
				_ = c.Write(t.Context(), []byte("same"))
				echo, _ := p.Read(t.Context())
				echoes = append(echoes, echo)
			}
			c.wire = &tape{frames: mischief(echoes)}
			for i := range 3 {
				if _, err := c.Read(t.Context()); errors.Is(err, ErrFrame) != (i > 0) {
					t.Errorf("frame %d: %v", i, err)
				}
			}
		})
	}
}

func TestExtensionTellsAnImpostorNothing(t *testing.T) {
	for name, args := range map[string][]string{"credential": {origin, "a wrong one"}, "origin": {origin + "2", credential}} {
		p := startPeer(t, args...)
		if _, _, err := Accept(t.Context(), p, origin, []byte(credential)); !errors.Is(err, io.EOF) {
			t.Errorf("another %s: %v", name, err)
		}
		if _, why := p.end(); why != "credential" {
			t.Errorf("another %s: the extension says %q", name, why)
		}
	}
}

func TestPairingGivesBothEndsOneCode(t *testing.T) {
	c, code, err := Accept(t.Context(), startPeer(t, origin), origin, nil)
	if err != nil {
		t.Fatal(err)
	}
	if theirs, err := c.Read(t.Context()); len(code) != 6 || string(theirs) != code {
		t.Errorf("%q here and %q there: %v", code, theirs, err)
	}
}

func publicKey() []byte {
	key, _ := ecdh.P256().GenerateKey(rand.Reader)
	return key.PublicKey().Bytes()
}

func said(s step) []byte {
	data, _ := json.Marshal(s)
	return data
}

func TestBrokerRefusesBadHandshakes(t *testing.T) {
	hello := said(step{Protocol: Protocol, Key: publicKey()})
	for name, c := range map[string]struct {
		frames     [][]byte
		credential string
		want       error
	}{
		"no proof":          {[][]byte{hello, said(step{Protocol: Protocol})}, credential, ErrCredential},
		"a guessed proof":   {[][]byte{hello, said(step{Protocol: Protocol, Proof: make([]byte, 32)})}, credential, ErrCredential},
		"only pairing open": {[][]byte{hello}, "", ErrCredential},
		"a broken promise":  {[][]byte{said(step{Protocol: Protocol, Commitment: make([]byte, 32)}), hello}, "", ErrStranger},
		"not on the curve":  {[][]byte{said(step{Protocol: Protocol, Key: append([]byte{4}, make([]byte, 64)...)})}, credential, ErrStranger},
		"not JSON":          {[][]byte{[]byte("GET /")}, credential, ErrStranger},
		"a later protocol":  {[][]byte{said(step{Protocol: Protocol + 1})}, credential, ErrProtocol},
	} {
		if _, _, err := Accept(t.Context(), &tape{frames: c.frames}, origin, []byte(c.credential)); !errors.Is(err, c.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func FuzzHandshake(f *testing.F) {
	f.Add(said(step{Protocol: Protocol, Key: publicKey()}), said(step{Protocol: Protocol, Proof: make([]byte, 32)}))
	f.Add(said(step{Protocol: Protocol, Commitment: make([]byte, 32)}), said(step{Protocol: Protocol, Key: publicKey()}))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		if _, code, err := Accept(t.Context(), &tape{frames: [][]byte{first, second}}, origin, []byte(credential)); err == nil && code == "" {
			t.Error("admitted without the credential")
		}
	})
}

func FuzzFrames(f *testing.F) {
	d, _ := newDirection(make([]byte, 32))
	sealed := &tape{}
	_ = (&Channel{wire: sealed, out: d}).Write(f.Context(), []byte("hello"))
	f.Add(sealed.written[0])
	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, frame []byte) {
		_, err := (&Channel{wire: &tape{frames: [][]byte{frame}}, in: d}).Read(t.Context())
		if (err == nil) != bytes.Equal(frame, sealed.written[0]) {
			t.Errorf("%x: %v", frame, err)
		}
	})
}
