package session

import (
	"context"
	"fmt"
	"testing"

	"tabrein/internal/fault"
	"tabrein/internal/home"
	"tabrein/internal/page"
)

func TestOneSessionTooManyIsRefusedUntilAnotherEnds(t *testing.T) {
	r := openRegistry(t, home.Dir(t.TempDir()))
	for i := range mostSessions {
		if _, err := r.Get(fmt.Sprint(i), ""); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := r.Get("extra", ""); !fault.Is(err, fault.TooLarge) {
		t.Errorf("one more gave %v", err)
	}
	if _, err := r.Get("0", ""); err != nil {
		t.Errorf("an existing one gave %v", err)
	}
	r.End("0")
	if _, err := r.Get("extra", ""); err != nil {
		t.Errorf("after one ended, got %v", err)
	}
}

// The registry has no browser, so the refusal must come before one is asked for anything.
func TestOneTabTooManyIsRefusedBeforeItOpens(t *testing.T) {
	r := openRegistry(t, home.Dir(t.TempDir()))
	s, _ := r.Get("busy", "")
	for range mostTabs {
		if _, err := s.find(Where{New: true}, nil); err != nil {
			t.Fatal(err)
		}
	}
	_, err := s.Use(t.Context(), Where{New: true}, func(context.Context, *page.Page) (page.Report, error) { return page.Report{}, nil })
	if !fault.Is(err, fault.TooLarge) || len(r.tabs) != mostTabs {
		t.Errorf("got %v, with %d tabs", err, len(r.tabs))
	}
}
