package channel

import (
	"context"
	"crypto/ecdh"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
)

// Protocol numbers the handshake and the frames.
const Protocol = 1

// Why a handshake fails, besides the wire's own errors.
var (
	ErrStranger   = errors.New("the other end is not tabrein's extension")
	ErrProtocol   = errors.New("the extension speaks another version of the protocol")
	ErrCredential = errors.New("the extension has another credential")
)

// A step is one message of the handshake.
type step struct {
	Protocol   int    `json:"protocol"`
	Key        []byte `json:"key,omitempty"`
	Proof      []byte `json:"proof,omitempty"`
	Commitment []byte `json:"commitment,omitempty"`
}

// Accept answers the handshake of the extension with this origin.
//
// Usually both ends prove the credential, and code is "". An extension that
// asks to pair has none: then code is six digits, and the channel must not be
// trusted until the person has seen the same digits at both ends. With no
// credential, only pairing succeeds.
func Accept(ctx context.Context, w Wire, origin string, credential []byte) (c *Channel, code string, err error) {
	first, err := hear(ctx, w)
	if errors.Is(err, ErrProtocol) {
		return nil, "", errors.Join(err, say(ctx, w, step{}))
	}
	if err != nil {
		return nil, "", err
	}
	mine, err := ecdh.P256().GenerateKey(rand.Reader)
	if err != nil {
		return nil, "", err
	}
	if first.Commitment != nil {
		return pair(ctx, w, origin, mine, first.Commitment)
	}
	s, err := derive(w, origin, mine, first.Key, credential)
	if err != nil {
		return nil, "", err
	}
	if len(credential) == 0 {
		return nil, "", ErrCredential
	}
	if err := say(ctx, w, step{Key: mine.PublicKey().Bytes(), Proof: s.brokerProof}); err != nil {
		return nil, "", err
	}
	last, err := hear(ctx, w)
	if err != nil {
		return nil, "", err
	}
	if !hmac.Equal(last.Proof, s.extensionProof) {
		return nil, "", ErrCredential
	}
	return s.channel, "", nil
}

// pair shows our key only after the extension has committed to its own, so
// that neither can be chosen to give a wanted code.
func pair(ctx context.Context, w Wire, origin string, mine *ecdh.PrivateKey, commitment []byte) (*Channel, string, error) {
	if err := say(ctx, w, step{Key: mine.PublicKey().Bytes()}); err != nil {
		return nil, "", err
	}
	last, err := hear(ctx, w)
	if err != nil {
		return nil, "", err
	}
	if sum := sha256.Sum256(last.Key); !hmac.Equal(sum[:], commitment) {
		return nil, "", ErrStranger
	}
	s, err := derive(w, origin, mine, last.Key, nil)
	return s.channel, s.code, err
}

type secrets struct {
	channel                     *Channel
	extensionProof, brokerProof []byte
	code                        string
}

func derive(w Wire, origin string, mine *ecdh.PrivateKey, theirs, credential []byte) (secrets, error) {
	public, err := ecdh.P256().NewPublicKey(theirs)
	if err != nil {
		return secrets{}, ErrStranger
	}
	shared, err := mine.ECDH(public)
	if err != nil {
		return secrets{}, ErrStranger
	}
	text := base64.StdEncoding.EncodeToString
	info := fmt.Sprintf("tabrein %d %s %s %s", Protocol, origin, text(theirs), text(mine.PublicKey().Bytes()))
	bits, err := hkdf.Key(sha256.New, shared, credential, info, 136)
	if err != nil {
		return secrets{}, err
	}
	in, inErr := newDirection(bits[:32])
	out, outErr := newDirection(bits[32:64])
	return secrets{
		channel:        &Channel{wire: w, in: in, out: out},
		extensionProof: bits[64:96],
		brokerProof:    bits[96:128],
		code:           fmt.Sprintf("%06d", binary.BigEndian.Uint64(bits[128:])%1_000_000),
	}, errors.Join(inErr, outErr)
}

func say(ctx context.Context, w Wire, s step) error {
	s.Protocol = Protocol
	data, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return w.Write(ctx, data)
}

func hear(ctx context.Context, w Wire) (step, error) {
	var s step
	data, err := w.Read(ctx)
	switch {
	case err != nil:
		return s, err
	case json.Unmarshal(data, &s) != nil || s.Protocol == 0:
		return s, ErrStranger
	case s.Protocol != Protocol:
		return s, ErrProtocol
	}
	return s, nil
}
