package e2e

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"testing"

	"tabrein/e2e/rig"
)

func exportedFile(t *testing.T, r rig.Result) []byte {
	t.Helper()
	data, err := os.ReadFile(r.Matches(`(?m), at (.+)$`)[1])
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestDebuggingTools(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Trust, []rig.Case{{
		Name: "evaluate",
		HTML: `<button data-id=7>Go</button><script>app = {n: 41}</script>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fails("denied", "evaluate", rig.Args{"script": "seen.push('ran')"})
			s.Person.Answers(rig.Allow)
			s.Must("evaluate", rig.Args{"script": "({n: ++app.n});"}).Shows(`{"n":42}`)
			s.Must("evaluate", rig.Args{"script": "const n = await app.n; return n * 1000"}).Shows("42000")
			s.Must("evaluate", rig.Args{"script": "el => 'id ' + el.dataset.id", "ref": s.Ref("Go")}).Shows("id 7")
			s.Fails("script_failed", "evaluate", rig.Args{"script": "(seen.push('once'), missing.x)"}).Shows("missing is not defined")
			s.Equals(`seen`, []string{"once"})
			s.Person.Asked(5)
		},
	}, {
		Name: "console and network",
		HTML: `<button onclick="fetch('/api?access_token=tok-1&page=2', {headers: {Authorization: 'Bearer tok-2'}}).then(r => r.text())">Load</button><img src="http://bank.test/pixel">
			<script>console.log('started', 3); console.warn('careful'); missing()</script>`,
		Run: func(t *testing.T, s *rig.Scene) {
			s.Web.Handle("/api", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("private body")) })
			s.Must("console", nil).Shows("log: started 3", "warning: careful", "missing is not defined")
			s.Must("console", rig.Args{"level": "error"}).Shows("missing is not defined").Lacks("careful")
			s.Click("Load").Must()
			listed := s.Must("network", nil).Shows("GET http://shop.test/ Document: 200", "page=2").Lacks("tok-", "bank.test")
			var id int
			_ = json.Unmarshal([]byte(listed.Matches(`(\d+) GET \S+/api`)[1]), &id)
			s.Must("network", rig.Args{"action": "get", "id": id}).Shows("Authorization").Lacks("tok-", "private body")
			s.Fails("denied", "network", rig.Args{"action": "get", "id": id, "body": true})
			s.Person.Answers(rig.Allow)
			s.Must("network", rig.Args{"id": id, "body": true}).Shows("private body")
			if har := exportedFile(t, s.Must("network", rig.Args{"action": "har"})); !json.Valid(har) || !bytes.Contains(har, []byte("/api")) || bytes.Contains(har, []byte("tok-")) {
				t.Errorf("the archive is %s", har)
			}
		},
	}, {
		Name: "cookies and storage",
		HTML: `<iframe src="http://two.test/frame"></iframe><script>localStorage.draft = 'stored words'; document.cookie = 'theme=dusk'</script>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Chrome.SignIn("two.test")
			s.Must("cookies", nil).Shows(`"theme"`).Lacks("dusk", "two.test")
			s.Must("storage", nil).Shows(`"draft" (12 characters)`).Lacks("stored words")
			s.Person.Answers(rig.Allow)
			s.Must("cookies", rig.Args{"reveal": true}).Shows("dusk").Lacks(rig.LoginCookie)
			s.Must("storage", rig.Args{"reveal": true}).Shows("stored words")
			s.Person.Asked(2)
		},
	}, {
		Name: "emulate",
		HTML: `<p>Hello`,
		Run: func(_ *testing.T, s *rig.Scene) {
			const facts = `[innerWidth == 500, matchMedia('(prefers-color-scheme: dark)').matches, navigator.language == 'nb-NO', new Date(0).getHours() == 9, !navigator.onLine].join()`
			s.Must("emulate", rig.Args{"width": 500, "height": 400, "color_scheme": "dark", "locale": "nb-NO", "timezone": "Asia/Tokyo", "latitude": 0, "longitude": 10, "offline": true})
			s.Equals(facts, "true,true,true,true,true")
			s.Fails("invalid_input", "emulate", rig.Args{"timezone": "Mars/Olympus"})
			s.Must("emulate", rig.Args{"reset": true})
			s.Equals(facts, "false,false,false,false,false")
		},
	}, {
		Name: "pdf and trace",
		HTML: `<h1>Report</h1>`,
		Run: func(t *testing.T, s *rig.Scene) {
			if data := exportedFile(t, s.Must("pdf", nil)); !bytes.HasPrefix(data, []byte("%PDF")) {
				t.Errorf("the file starts %.20q", data)
			}
			s.Must("trace", nil).Matches(`TTFB \d+ ms.*CLS 0.000`)
			s.Person.Answers(rig.Allow)
			s.Must("trace", rig.Args{"action": "start"})
			s.Must("navigate", rig.Args{"url": "reload"})
			if data := exportedFile(t, s.Must("trace", rig.Args{"action": "stop"})); !json.Valid(data) || !bytes.Contains(data, []byte("ParseHTML")) {
				t.Errorf("the trace starts %.200q", data)
			}
		},
	}})
}
