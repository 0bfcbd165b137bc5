package chat

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"tabrein/internal/agent"
	"tabrein/internal/tools"
)

const form = `tab t1
<page-0a1b2c3d>
Sign up | https://shop.test/join
nav: [Jobs \[new\]](e1)
textbox "Email" e2 required
password "Choose one" e3
textbox "Card number" e4
textbox "Code" e5 filled
| Free | button "Say \"yes\"" e6 |
file "Resume" e7
button e8
</page-0a1b2c3d>`

func TestSentences(t *testing.T) {
	var n narrator
	n.learn(form)
	for _, c := range [][3]string{
		{"navigate", `{"url":"https://www.shop.test/a/?q=1","new_tab":true}`, "Opened shop.test/a in a new tab"},
		{"navigate", `{"url":"localhost:3000"}`, "Opened localhost:3000"},
		{"navigate", `{"url":"back"}`, "Went back"},
		{"navigate", `{"url":"reload"}`, "Reloaded the page"},
		{"snapshot", `null`, "Looked at the page"},
		{"snapshot", `{"part":2}`, "Looked at part 2 of the page"},
		{"snapshot", `{"find":"price"}`, `Looked for "price" on the page`},
		{"read", `{}`, "Read the page"},
		{"click", `{"ref":"e6"}`, `Clicked "Say "yes""`},
		{"click", `{"ref":"e1","count":2}`, `Clicked "Jobs [new]" twice`},
		{"click", `{"ref":"e8"}`, "Clicked an element"},
		{"click", `{"x":1,"y":2}`, "Clicked a point on the page"},
		{"fill", `{"fields":[{"ref":"e2","value":"a"},{"ref":"e3","value":"b"}]}`, "Filled 2 fields"},
		{"fill", `{"fields":[{"ref":"e2","value":true}]}`, `Filled "Email"`},
		{"type", `{"ref":"e2","text":"a\nb"}`, `Typed "a b" into "Email"`},
		{"type", `{"ref":"e3","text":"abc"}`, `Typed text into "Choose one"`},
		{"press", `{"keys":"Enter","ref":"e2"}`, `Pressed Enter in "Email"`},
		{"hover", `{"ref":"e1"}`, `Pointed at "Jobs [new]"`},
		{"scroll", `{"direction":"bottom"}`, "Scrolled to the bottom"},
		{"scroll", `{"ref":"e2"}`, `Scrolled to "Email"`},
		{"drag", `{"from":"e2","to":"e7"}`, `Dragged "Email" to "Resume"`},
		{"wait", `{"gone":"Saving"}`, `Waited for "Saving" to go`},
		{"wait", `{"seconds":1.5}`, "Waited 1.5 s"},
		{"screenshot", `{}`, "Took a screenshot"},
		{"tabs", `{}`, "Listed the tabs"},
		{"tabs", `{"action":"use","tab":"t2"}`, "Switched to tab t2"},
		{"tabs", `{"action":"request"}`, "Asked for one of your tabs"},
		{"dialog", `{"accept":false}`, "Dismissed the page's dialog"},
		{"upload", `{"ref":"e7","files":["cv.pdf"]}`, `Uploaded "cv.pdf" to "Resume"`},
		{"read_file", `{}`, "Listed the files"},
		{"ask_user", `{"question":"` + strings.Repeat("ø", 61) + `"}`, `Asked "` + strings.Repeat("ø", 59) + `…"`},
		{"help", `{"topic":"forms"}`, `Read the guide to "forms"`},
		{"evaluate", `{"script":"1"}`, "Ran a script on the page"},
		{"cookies", `{}`, "Read the page's cookies"},
		{"attach", `{"action":"revoke"}`, "Detached from your Chrome"},
		{"juggle", `[`, `Used "juggle"`},
	} {
		var e Entry
		if n.end(n.begin(c[0], json.RawMessage(c[1])), "", false, &e); e.Text != c[2] {
			t.Errorf("%s %s: got %q, want %q", c[0], c[1], e.Text, c[2])
		}
	}
}

func TestEveryToolHasASentence(t *testing.T) {
	var n narrator
	for _, tool := range tools.List(true) {
		if s := n.begin(tool.Name, nil); s.verb.plain == "use" {
			t.Errorf("add %s to describe, in sentence.go", tool.Name)
		}
	}
}

func TestAFailedStepNeverReadsAsDone(t *testing.T) {
	var n narrator
	n.learn(form)
	for result, want := range map[string]string{
		"covered: a banner is on top. Close it.": `failed Could not click "Resume"`,
		"denied: the person said no. Stop.":      `failed Clicking "Resume" was denied`,
		"interrupted: it was cut. Look.":         `cut Clicking "Resume" was interrupted`,
		"connection lost":                        `failed Could not click "Resume"`,
	} {
		var e Entry
		n.end(n.begin("click", json.RawMessage(`{"ref":"e7"}`)), result, true, &e)
		if got := string(e.State) + " " + e.Text; got != want || !strings.HasSuffix(e.Details, result) {
			t.Errorf("got %q with %q, want %q", got, e.Details, want)
		}
	}
}

func TestSecretsAreNotStored(t *testing.T) {
	s, _, id := begin(t)
	must(t, s.SendVia(id, `Sign up with SECRET"<1>.`, "", playing(slices.Concat(
		call("1", "navigate", `{"url":"https://me:SECRET2@shop.test/?access_token=SECRET3&page=2"}`, form),
		call("2", "fill", `{"fields":[{"ref":"e2","value":"ada@shop.test"},{"ref":"e3","value":"SECRET\"<1>"},
			{"ref":"e4","value":"SECRET4"},{"ref":"e5","value":246813579},{"ref":"e99","value":"SECRET5"}]}`, `textbox "Choose one" e3 = "SECRET"<1>"`),
		call("3", "click", `{"ref":"e3"}`, ""),
		call("4", "type", `{"text":"SECRET6"}`, ""),
		call("5", "press", `{"keys":"§"}`, ""),
		call("6", "type", `{"ref":"e2","text":"4242 4242 4242 4242"}`, ""),
		call("a", "click", `{"ref":"e6"}`, ""),
		call("b", "type", `{"text":"SECRET9"}`, ""),
		call("c", "type", `{"ref":"e2","text":"ada\tSECRET0"}`, ""),
		call("7", "cookies", `{"reveal":true}`, "sid=SECRET7"),
		call("8", "fill", `{"fields":"e3=SECRET8"}`, ""),
		[]agent.Event{{Kind: agent.Said, Text: "I used SECR"}, {Kind: agent.Said, Text: "ET6."}},
	)...)))
	story(t, s, id)
	data, err := os.ReadFile(s.path(id, recordName))
	must(t, err)
	for _, secret := range []string{"SECR", "246813579", "§", "4242 4242"} {
		if strings.Contains(string(data), secret) {
			t.Errorf("%s is stored: %s", secret, data)
		}
	}
	for _, plain := range []string{"ada@shop.test", "page=2", "Sign up with ••••••."} {
		if !strings.Contains(string(data), plain) {
			t.Errorf("%s is not stored: %s", plain, data)
		}
	}
}
