package broker

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tabrein/internal/broker/client"
	"tabrein/internal/fault"
)

func TestOneCallTooManyIsRefusedUntilAnotherEnds(t *testing.T) {
	f := newFixture(t)
	var end func()
	for range maxCalls {
		_, end, _ = f.calls.begin(t.Context(), "busy")
	}
	if text := f.sessionless(f.token); !strings.Contains(text, "too_large: 256 calls") {
		t.Errorf("got %s", text)
	}
	end()
	if text := f.sessionless(f.token); !strings.Contains(text, "Using tabrein") {
		t.Errorf("after one ended, got %s", text)
	}
}

func TestLargeCallsShareOneBudget(t *testing.T) {
	f := newFixture(t)
	c, large := f.client(f.token), helpCall
	large.Args = fmt.Appendf(nil, `{"topic":%q}`, strings.Repeat("x", smallRequest))
	padded := initialize + strings.Repeat(" ", smallRequest)

	done := must(f.intake.admit(maxIntake))
	if _, err := c.Call(t.Context(), large, nil); !fault.Is(err, fault.TooLarge) {
		t.Errorf("a command got %v", err)
	}
	if _, text := f.post(http.StatusTooManyRequests, f.token, padded); !strings.HasPrefix(text, "too_large: ") {
		t.Errorf("an HTTP client got %s", text)
	}
	must(c.Call(t.Context(), helpCall, nil))
	f.post(http.StatusOK, f.token, initialize)

	done()
	must(c.Call(t.Context(), large, nil))
	if _, err := f.intake.admit(maxIntake); err != nil {
		t.Errorf("a call that is over still counts: %v", err)
	}
}

func TestABodyOfUnstatedLengthIsSizedAndKeptWhole(t *testing.T) {
	for size, want := range map[int]int64{0: 0, smallRequest: smallRequest, 2 * smallRequest: client.MaxRequest} {
		r := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(strings.Repeat("x", size)))
		r.ContentLength = -1
		if got, left := bodySize(r), len(must(io.ReadAll(r.Body))); got != want || left != size {
			t.Errorf("%d bytes count as %d, and %d are left to read", size, got, left)
		}
	}
}
