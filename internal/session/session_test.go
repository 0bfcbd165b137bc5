package session

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"tabrein/internal/activity"
	"tabrein/internal/fault"
	"tabrein/internal/gate"
	"tabrein/internal/home"
)

func TestAGivenUpTurnLetsNobodyOvertake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q queue
		first, _ := q.join()
		second, _ := q.join()
		third, _ := q.join()
		second.leave()
		brief, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if err := third.wait(brief); !fault.Is(err, fault.Timeout) {
			t.Fatalf("the third call ran while the first did: %v", err)
		}
		first.leave()
		if err := third.wait(t.Context()); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAFullQueueRefuses(t *testing.T) {
	var q queue
	for range mostQueued {
		if _, err := q.join(); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := q.join(); !fault.Is(err, fault.TooLarge) {
		t.Errorf("got %v", err)
	}
}

func openRegistry(t *testing.T, dir home.Dir) *Registry {
	t.Helper()
	config, err := dir.Config()
	if err != nil {
		t.Fatal(err)
	}
	log, err := activity.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	g, err := gate.New(gate.Options{Dir: dir, Config: config, Log: log})
	if err != nil {
		t.Fatal(err)
	}
	r, err := NewRegistry(Options{Dir: dir, Gate: g})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	t.Cleanup(r.Close)
	return r
}

func TestOnlyAnIdleSessionExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := openRegistry(t, home.Dir(t.TempDir()))
		_, _ = r.Get("idle", "")
		used, _ := r.Get("used", "")
		time.Sleep(idleLimit / 2)
		used.Begin()()
		time.Sleep(idleLimit/2 + time.Second)
		if list := r.List(); len(list) != 1 || list[0].ID != "used" {
			t.Errorf("the sessions are %v", list)
		}
	})
}

func TestVersion1Opens(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := home.Dir(t.TempDir())
		err := home.Save(dir.Path(storeFile), 1, map[string]any{"lastTab": 12, "sessions": []any{map[string]any{
			"id": "stdio:a", "name": "Codex", "lastRef": 999, "used": time.Now(), "current": "t2",
			"tabs": []any{map[string]any{"id": "t2", "link": "b", "key": "7", "handed": true}},
		}}})
		if err != nil {
			t.Fatal(err)
		}
		r := openRegistry(t, dir)
		s, _ := r.Get("stdio:a", "")
		if tab := r.List()[0].Tabs[0]; tab != (TabInfo{ID: "t2", Link: "b", Key: "7", Handed: true}) || s.current.ID != "t2" || s.refs.Last() != 999 || r.lastTab != 12 {
			t.Errorf("restored %+v", tab)
		}
	})
}

func TestADamagedStoreIsSetAside(t *testing.T) {
	dir := home.Dir(t.TempDir())
	if err := os.WriteFile(dir.Path(storeFile), []byte("{half"), 0o600); err != nil {
		t.Fatal(err)
	}
	openRegistry(t, dir)
	if kept, _ := filepath.Glob(dir.Path(storeFile + ".unreadable*")); len(kept) != 1 {
		t.Errorf("kept %v", kept)
	}
}
