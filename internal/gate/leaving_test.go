package gate

import (
	"strings"
	"testing"
	"time"
)

func TestTheRequestsOfAPageThatWasLeft(t *testing.T) {
	const note, next = shop + "note", shop + "next"
	for _, c := range []struct {
		name, referrer, post string
		after                time.Duration
		sent                 bool
		prompts              int
	}{
		{"its own is refused", note, "/a", 0, false, 0},
		{"its heartbeat passes", note, "/beat/update", 0, true, 0},
		{"the next page's passes", next, "/save", 0, true, 0},
		{"one of either that names a change asks", shop, "/save", 0, false, 1},
		{"one with no referrer that names a change asks", "", "/save", 0, false, 1},
		{"one of either that names none passes", shop, "/a", 0, true, 0},
		{"a later one is the next page's", "", "/save", leavingLasts + time.Second, true, 0},
	} {
		inWorld(t, c.name, Normal, func(w *world) {
			w.answers(Deny)
			w.ok(w.open(note))
			w.is("the heartbeat is sent", w.post("/beat/update"))
			w.ok(w.fill("unsaved"))
			w.ok(w.open(next))
			time.Sleep(c.after)
			r := posting(c.post)
			r.Headers = map[string]string{"referer": c.referrer}
			w.is("it is sent or not", w.request(w.Context(), r) == c.sent)
			w.prompts(c.prompts)
		})
	}
}

func TestAPageThatWasLeftForAnotherSite(t *testing.T) {
	inWorld(t, "is known by its origin", Normal, func(w *world) {
		w.ok(w.open(shop + "note"))
		w.ok(w.fill("a"))
		w.ok(w.open("https://other.test/"))
		r := posting("/a")
		r.Headers = map[string]string{"referer": shop}
		w.is("it is refused", !w.request(w.Context(), r))
		w.prompts(0)
	})
}

func TestAPageThatTakesTheAddressOfTheLastOne(t *testing.T) {
	inWorld(t, "has its own traffic", Normal, func(w *world) {
		w.ok(w.open(shop + "inbox"))
		w.ok(w.fill("a"))
		w.ok(w.open(shop + "start"))
		w.tab.Moved(shop + "inbox")
		r := posting("/bootstrap")
		r.Headers = map[string]string{"referer": shop + "inbox"}
		w.is("it is sent", w.request(w.Context(), r))
	})
}

func TestAPageThatMovedBeforeItWasLeft(t *testing.T) {
	inWorld(t, "is known by its last address", Normal, func(w *world) {
		w.ok(w.open(shop + "notes"))
		w.ok(w.fill("a"))
		w.tab.Moved(shop + "notes/5")
		w.ok(w.open(shop + "start"))
		r := posting("/a")
		r.Headers = map[string]string{"referer": shop + "notes/5"}
		w.is("it is refused", !w.request(w.Context(), r))
	})
}

func TestAPromptNamesWhatIsSentEmpty(t *testing.T) {
	inShop(t, "of a held request", Normal, func(w *world) {
		w.answers(Deny)
		w.isDenied("Next", `/me {"name":"Ada","bio":"","members":[]}`)
		w.is("they are listed", strings.Contains(w.prompts(1), "bio, members"))
	})
}
