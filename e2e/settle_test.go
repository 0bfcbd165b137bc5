package e2e

import (
	"net/http"
	"strconv"
	"testing"

	"tabrein/e2e/rig"
)

func TestAnAnswerThatThePageNeverReadsIsNotCalledUnfinished(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Normal, []rig.Case{{
		Name: "a short body",
		HTML: `<button onclick="fetch('/check').then(() => out.textContent = 'Checked')">Check</button><p id=out>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Click("Check").Shows("Checked").Lacks("under way")
		},
	}})
}

func TestAnAnimationInAShadowTreeIsWaitedFor(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Trust, []rig.Case{{
		Name: "slotted words that fade out",
		HTML: `<div id=host><template shadowrootmode=open><div><slot></slot></div></template>Tip of the day</div>
			<button onclick="host.shadowRoot.firstChild.animate({opacity: [1, 0]}, 400).onfinish = () => host.hidden = true">Close</button>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Click("Close").Shows("- Tip of the day")
		},
	}})
}

func TestWhatWentWrongMeanwhileIsTold(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Trust, []rig.Case{{
		Name: "a message that came and went",
		HTML: `<button onclick="flash(() => note.textContent = 'Could not save')">Save</button>
			<button onclick="flash(() => tray.innerHTML = '<div><p role=alert>No room <span hidden>unseen</span></div>')">Add</button>
			<button onclick="flash(() => { note.textContent = 'Saving…'; unseen.textContent = 'unseen' })">Quiet</button>
			<button onclick="note.textContent = 'Step 1'; fetch('/slow').then(() => note.textContent = 'Step 2')">Stay</button>
			<p id=note role=status></p><p id=unseen role=alert style="opacity:0"></p><div id=tray></div>
			<script>flash = (show) => { show(); fetch('/slow').then(() => note.textContent = unseen.textContent = tray.textContent = '') }</script>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Web.Handle("/slow", slowly(""))
			s.Click("Save").Shows(`shown for a moment: "Could not save"`)
			s.Click("Add").Shows(`shown for a moment: "No room"`)
			s.Click("Quiet").Must().Lacks("for a moment")
			s.Click("Stay").Shows("Step 2").Lacks("for a moment")
		},
	}, {
		Name: "a request that failed",
		HTML: `<button onclick="post('/api', 'status=422').then(() => post('/api', 'status=200')); out.textContent = 'Saved'">Save</button><button onclick="fetch('/api?status=503')">Load</button>
			<button onclick="fetch('/drop').catch(() => {})">Drop</button><button onclick="post('/api', 'status=401').then(() => post('/api', 'status=401', {Token: 'new'}))">Retry</button>
			<button onclick="fetch('/api?status=404'); fetch('http://gone.invalid/').catch(() => {})">Optional</button><p id=out></p>
			<script>post = (to, body, headers) => fetch(to, {method: 'POST', body: new URLSearchParams(body), headers})</script>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Web.Handle("/api", func(w http.ResponseWriter, r *http.Request) {
				if status, _ := strconv.Atoi(r.FormValue("status")); r.Header.Get("Token") == "" {
					w.WriteHeader(status)
				}
			})
			s.Web.Handle("/drop", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
			s.Click("Save").Shows("Saved", "failed with HTTP 422")
			s.Click("Load").Shows("failed with HTTP 503")
			s.Click("Drop").Shows("got no answer")
			s.Click("Retry").Must().Lacks("page's requests")
			s.Click("Optional").Must().Lacks("page's requests")
		},
	}})
}
