package session

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"tabrein/internal/fault"
)

const mostQueued = 64

// A queue lets calls through one at a time, in the order in which they joined.
type queue struct {
	last    chan struct{} // closed when the last to join has left
	waiting atomic.Int32
}

type turn struct {
	queue         *queue
	before, after chan struct{}
}

// join must not be called concurrently.
func (q *queue) join() (turn, error) {
	if q.waiting.Load() >= mostQueued {
		return turn{}, fault.New(fault.TooLarge, fmt.Sprintf("%d calls are waiting for this tab already", mostQueued), "Wait for their results.")
	}
	if q.last == nil {
		q.last = make(chan struct{})
		close(q.last)
	}
	q.waiting.Add(1)
	t := turn{q, q.last, make(chan struct{})}
	q.last = t.after
	return t, nil
}

func (t turn) wait(ctx context.Context) error {
	select {
	case <-t.before:
		return nil
	case <-ctx.Done():
		return fault.New(fault.Timeout, "this call never got its turn in the tab, so nothing was done", "Repeat it once the earlier calls have answered.")
	}
}

// leave ends a turn, or gives it up without letting the next call overtake an earlier one.
func (t turn) leave() {
	go func() {
		<-t.before
		t.queue.waiting.Add(-1)
		close(t.after)
	}()
}

type queuedKey struct{}

// WithQueued returns a context whose call runs f once it has its place in a
// tab's queue. f does not run for a call that uses no tab.
func WithQueued(ctx context.Context, f func()) context.Context {
	return context.WithValue(ctx, queuedKey{}, sync.OnceFunc(f))
}

// Queued runs the function of [WithQueued]. A call that waits outside any tab calls it first.
func Queued(ctx context.Context) {
	if f, ok := ctx.Value(queuedKey{}).(func()); ok {
		f()
	}
}
