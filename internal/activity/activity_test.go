package activity

import (
	"context"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tabrein/internal/home"
)

func open(t *testing.T, dir home.Dir) *Log {
	t.Helper()
	l, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestACrashLosesOnlyItsOwnLine(t *testing.T) {
	dir := home.Dir(t.TempDir())
	l := open(t, dir)
	l.Add(Entry{Text: "before"})
	l.write([]byte(`{"v":1,"te`))
	open(t, dir).Add(Entry{Text: "after"})
	if got := open(t, dir).Recent(10); len(got) != 2 || got[0].Text != "before" || got[1].Text != "after" {
		t.Errorf("got %+v", got)
	}
}

func TestAnUnwritableLogStaysInMemory(t *testing.T) {
	dir := home.Dir(t.TempDir())
	l := open(t, dir)
	if err := os.Mkdir(dir.Path(fileName), 0o700); err != nil {
		t.Fatal(err)
	}
	l.Add(Entry{Text: "kept"})
	if got := l.Recent(1); len(got) != 1 || got[0].Text != "kept" {
		t.Errorf("got %+v", got)
	}
}

func TestFollowMissesNothingWhileTheLogStaysBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := home.Dir(t.TempDir())
		l := open(t, dir)
		ctx, stop := context.WithCancel(t.Context())
		seen, done := 0, make(chan error)
		go func() {
			done <- Follow(ctx, dir, true, func(e Entry) error {
				if e.Tool != strconv.Itoa(seen) {
					t.Errorf("entry %s came where %d should", e.Tool, seen)
					stop()
				}
				seen++
				return nil
			})
		}()
		const total = 2500 // over two files' worth
		long := strings.Repeat("é", maxText)
		for i := range total {
			l.Add(Entry{Tool: strconv.Itoa(i), Text: long, Who: long, Site: long})
			if i%100 == 0 {
				time.Sleep(pollEvery)
			}
		}
		time.Sleep(2 * pollEvery)
		stop()
		if err := <-done; err != nil || seen != total {
			t.Fatalf("saw %d: %v", seen, err)
		}
		files, _ := os.ReadDir(string(dir))
		for _, f := range files {
			info, _ := f.Info()
			if len(files) != 2 || info.Size() > maxFileSize || (runtime.GOOS != "windows" && info.Mode().Perm() != 0o600) {
				t.Errorf("%d files; %s has %d bytes and mode %v", len(files), f.Name(), info.Size(), info.Mode())
			}
		}
		if n := len(l.Recent(total)); n != maxRecent {
			t.Errorf("%d entries in memory", n)
		}
	})
}
