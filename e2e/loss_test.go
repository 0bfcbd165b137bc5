package e2e

import (
	"net/http"
	"testing"

	"tabrein/e2e/rig"
)

// stall makes a route wait until the function that it returns is called, and then answer with h, if that is set.
func stall(s *rig.Scene, route string, h http.HandlerFunc) (release func()) {
	released := make(chan struct{})
	s.Web.Handle(route, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-released:
		case <-r.Context().Done():
		}
		if h != nil {
			h(w, r)
		}
	})
	return func() { close(released) }
}

// commitAfter waits for a request, stays busy for longer than the extension goes on refusing, and then commits.
func commitAfter(method, path string) string {
	return `const x = new XMLHttpRequest(); x.open('` + method + `', '` + path + `', false); try { x.send('n=1') } catch {} seen.push(x.status);
	for (const end = Date.now() + 700; Date.now() < end;);
	fetch('/commit', { method: 'POST', body: 'item=rope' }).then(() => seen.push('sent'), () => seen.push('refused'))`
}

// answeredButNotCommitted checks how the script of commitAfter ended.
func answeredButNotCommitted(s *rig.Scene) {
	s.Await("seen.length > 1")
	s.Equals("seen", []any{http.StatusOK, "refused"})
	s.Web.Expect("/commit", 0)
}

// killWorkerOnceSent clicks Go, allows it, and stops the worker when /effect has arrived.
func killWorkerOnceSent(s *rig.Scene) {
	s.Person.Answers(rig.Allow)
	click := s.Start("click", rig.Args{"ref": s.Ref("Go")})
	s.Web.Await("/effect", 1)
	s.Chrome.KillWorker()
	click().Fails("interrupted")
}

func TestLosingTheBrokerMidAction(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Normal, onExtension(
		rig.Case{
			Name: "a stopped worker lets an approved request have its answer, and commits nothing more",
			HTML: goButton(commitAfter("POST", "/effect")),
			Run: func(_ *testing.T, s *rig.Scene) {
				answer := stall(s, "/effect", nil)
				killWorkerOnceSent(s)
				answer()
				answeredButNotCommitted(s)
				s.AwaitBrowser()
			},
		},
		rig.Case{
			Name: "a stopped worker lets an approved form follow its redirect",
			HTML: `<form method=post action=/effect><button>Go</button></form>`,
			Run: func(_ *testing.T, s *rig.Scene) {
				answer := stall(s, "/effect", redirectTo("/thanks"))
				killWorkerOnceSent(s)
				answer()
				s.Web.Await("/thanks", 1)
				s.AwaitBrowser()
			},
		},
		rig.Case{
			Name: "a field set by script commits nothing",
			HTML: `<select aria-label=Size onchange="` + commitAfter("GET", "/pause") + `"><option>S<option>L</select>`,
			Run: func(_ *testing.T, s *rig.Scene) {
				resume := stall(s, "/pause", nil)
				fill := s.Start("fill", rig.Args{"fields": []rig.Args{{"ref": s.Ref("Size"), "value": "L"}}})
				s.Web.Await("/pause", 1)
				s.Chrome.DropSocket()
				fill().Fails("interrupted")
				resume()
				answeredButNotCommitted(s)
				s.AwaitBrowser()
			},
		},
	))
}
