// Package cdp makes typed Chrome DevTools Protocol calls over any transport.
// Use [Call] for one command, [Send] to have several under way at once, and
// [Decode] for an event. The types come from cdproto.
package cdp

import (
	"context"
	"fmt"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
)

// A Session reaches one target: a tab, or a frame or worker of one.
type Session interface {
	// Send queues a command, and never waits for its answer. Commands reach
	// the target in the order of the calls. The channel has room for its one
	// answer, and gets an error if the session ends first. Chrome's own
	// refusal is an [*Error].
	Send(ctx context.Context, method string, params []byte) <-chan Answer
}

// An Answer is a command's result as JSON, or its failure.
type Answer struct {
	Result []byte
	Err    error
}

// Error is Chrome's refusal of a command.
type Error struct{ Method, Message string }

func (e *Error) Error() string { return e.Method + ": " + e.Message }

// Pages hold half surrogate pairs, and Chrome passes them on.
var lenient = jsonv2.JoinOptions(jsonv2.DefaultOptionsV2(), jsonv2.AllowInvalidUTF8(true))

// Encode writes v as protocol JSON.
func Encode(v any) ([]byte, error) { return jsonv2.Marshal(v, lenient) }

// Decode reads protocol JSON, such as an event's parameters, into v.
func Decode(data []byte, v any) error { return jsonv2.Unmarshal(data, v, lenient) }

// A Reply is a command under way.
type Reply[R any] struct {
	method string
	answer <-chan Answer
}

// Send starts a command. Its reply need not be waited for. Nothing is sent
// once ctx has ended.
func Send[P, R any](ctx context.Context, s Session, c proto.Command[P, R], params P) Reply[R] {
	data, err := Encode(params)
	if err == nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		failed := make(chan Answer, 1)
		failed <- Answer{Err: err}
		return Reply[R]{c.Method, failed}
	}
	return Reply[R]{c.Method, s.Send(ctx, c.Method, data)}
}

// Wait returns the command's result, or the cause of ctx's end. Call it once.
func (r Reply[R]) Wait(ctx context.Context) (result R, err error) {
	select {
	case <-ctx.Done():
		return result, context.Cause(ctx)
	case a := <-r.answer:
		if a.Err != nil || len(a.Result) == 0 {
			return result, a.Err
		}
		if err := Decode(a.Result, &result); err != nil {
			return result, fmt.Errorf("reading the answer to %s: %w", r.method, err)
		}
		return result, nil
	}
}

// Call runs a command and waits for its result.
func Call[P, R any](ctx context.Context, s Session, c proto.Command[P, R], params P) (R, error) {
	return Send(ctx, s, c, params).Wait(ctx)
}

type siteKey struct{}

// Expect marks the commands sent under ctx as meant for a tab that shows this
// address. The extension refuses them if the tab's real host is another.
func Expect(ctx context.Context, address string) context.Context {
	return context.WithValue(ctx, siteKey{}, address)
}

// Expected returns the address given to [Expect], or "".
func Expected(ctx context.Context) string {
	address, _ := ctx.Value(siteKey{}).(string)
	return address
}
