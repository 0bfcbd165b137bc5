package e2e

import (
	"net/http"
	"testing"
	"time"

	"tabrein/e2e/rig"
)

// slowly plays a server that takes its time.
func slowly(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-time.After(400 * time.Millisecond):
			_, _ = w.Write([]byte(body))
		case <-r.Context().Done():
		}
	}
}

func TestPointer(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Trust, []rig.Case{{
		Name: "awkward targets are reached",
		HTML: `<header style="position:fixed;z-index:1;inset:0 0 40% 0;background:#eee">Bar</header><footer style="position:fixed;z-index:1;inset:88% 0 0;background:#eee">Bar</footer><div style="height:2500px"></div>
			<div style="position:relative;width:200px"><button onclick="seen.push('half')" style="width:200px">Half covered</button>
			<div style="position:absolute;inset:0 30px 0 0;background:red"></div></div>
			<p style="width:12ch;font:16px/4 monospace">Read all <a href=# onclick="seen.push('wrapped'); return false">of the terms</a> now.</p>
			<div style="zoom:1.7;overflow:auto;width:90px"><div style="width:900px;text-align:right"><button onclick="seen.push('zoomed')">Zoomed</button></div></div>
			<div style="position:relative;width:300px" onclick="seen.push('card')"><button>Card</button><a href=# onclick="return false" style="position:absolute;inset:0"></a></div>
			<button onclick="seen.push(event.isTrusted, event.shiftKey); late.animate({translate: ['600px', '0']}, 500)">Start</button>
			<button id=late ondblclick="seen.push('twice')" oncontextmenu="seen.push('menu'); return false">Sliding</button><div style="height:2500px"></div>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			for _, name := range []string{"Half covered", "of the terms", "Zoomed", "Card"} {
				s.Click(name).Must()
			}
			s.Must("click", rig.Args{"ref": s.Ref("Start"), "modifiers": []string{"Shift"}})
			s.Must("click", rig.Args{"ref": s.Ref("Sliding"), "count": 2})
			s.Must("click", rig.Args{"ref": s.Ref("Sliding"), "button": "right"})
			s.Equals(`seen`, []any{"half", "wrapped", "zoomed", "card", true, true, "twice", "menu"})
		},
	}, {
		Name: "a row is clicked beside its star, and a line on its stroke",
		HTML: `<div onclick="seen.push('row')" style="cursor:pointer;width:300px;display:flex;justify-content:space-between"><span>Memo</span>
			<span style="width:120px" onclick="event.stopPropagation(); seen.push('star')">Star</span><span>Today</span></div>
			<svg width=400 height=400 viewBox="0 0 200 200"><path d="M1 1H190V190" fill=none stroke=red stroke-width=2 onclick="seen.push('line')" aria-label=Route /></svg>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Click(s.Opened.Matches(`clickable (e\d+) Memo`)[1]).Must()
			s.Click("Star").Must()
			s.Click("Route").Must()
			s.Equals(`seen`, []string{"row", "star", "line"})
		},
	}, {
		Name: "a ref does not follow its button to another record",
		HTML: `<div><div><div><b>Ann</b></div><div><div><button>Edit</button><button>More</button></div></div></div>
			<div><div><b>Bob</b></div><div><div><button>Edit</button><button>More</button></div></div></div></div>
			<ul><li><button>Pin</button><button>Drop</button><b>Cy</b><li><button>Pin</button><button>Drop</button><b>Di</b></ul>
			<div><div><div><b>Tea</b></div><div><button>Less</button> 1 <button>Add</button></div></div>
			<div><div><b>Jam</b></div><div><button>Less</button> 1 <button>Add</button></div></div></div>
			<script>onclick = (e) => seen.push(e.target.textContent); rename = () => document.querySelectorAll('b').forEach((b) => b.textContent += 'x')</script>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			for _, name := range []string{"Edit", "Pin", "Add"} {
				ref := s.Opened.Matches(`"` + name + `" (e\d+)`)[1]
				s.Truth(`rename()`)
				s.Click(ref).Fails("stale_ref")
				s.Click(ref).Must()
			}
			s.Equals(`seen`, []string{"Edit", "Pin", "Add"})
		},
	}, {
		Name: "a click that cannot land fails and reaches nothing",
		HTML: `<script>onclick = (e) => seen.push(e.target.outerHTML)</script><fieldset disabled><button>Off</button></fieldset><p><button aria-disabled=true>Greyed</button>
			<div style="position:relative;width:200px"><button>Under</button><div role=option style="position:absolute;inset:0"><div style="height:100%"></div></div></div>
			<p><button onmouseover="trap.hidden = false">Bait</button><div id=trap hidden style="position:fixed;inset:0">Subscribe now</div>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Click("Off").Fails("disabled")
			s.Click("Greyed").Fails("disabled")
			s.Click("Under").Fails("covered")
			s.Click("Bait").Fails("covered").Shows("Subscribe now")
			s.Equals(`seen`, []string{})
		},
	}, {
		Name: "a button that the press itself moves is not reported as clicked",
		HTML: `<input autofocus aria-label=Code onblur="why.hidden = false"><p id=why hidden style="height:80px">Too short</p><div><button onclick="seen.push('hit')">Next</button></div>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Must("type", rig.Args{"ref": s.Ref("Code"), "text": "x"})
			s.Click("Next").Fails("covered").Shows("not clicked")
			s.Click("Next").Must()
			s.Equals(`seen`, []string{"hit"})
		},
	}, {
		Name: "a click waits for what it starts",
		HTML: `<button onclick="fetch('/slow').then(() => fetch('/slower')).then(r => r.text()).then(t => out.textContent = t)">Chain</button>
			<button onclick="setTimeout(() => out.textContent = 'Timer done', 250)">Timer</button>
			<button onclick="out.textContent = 'Saving…'; setTimeout(() => out.textContent = 'All saved', 900)">Busy</button>
			<button onclick="import('/late.js')">Import</button><button onclick="history.pushState(0, '', '/view')">Route</button><a href=/hop>Leave</a><p id=out>`,
		Pages: map[string]string{"/hop": `<script>location.replace('http://other.test/app')</script>`, "/app": `<body><script>fetch('/slower').then(r => r.text()).then(t => document.body.append(t))</script>`},
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Web.Handle("/slow", slowly(""))
			s.Web.Handle("/slower", slowly("Two results"))
			s.Web.Handle("/late.js", func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "text/javascript")
				slowly(`out.textContent = 'Module ran'`)(w, r)
			})
			s.Click("Chain").Shows("Two results")
			s.Click("Timer").Shows("Timer done")
			s.Click("Busy").Shows("All saved")
			s.Click("Import").Shows("Module ran")
			s.Click("Route").Shows("shop.test/view").Lacks("Chain")
			s.Click("Leave").Shows("other.test/app", "Two results")
		},
	}, {
		Name: "hover and scroll",
		HTML: `<style>#menu:not(:hover) a { display: none }</style><div id=menu><button>Account</button><a href=#>Profile</a></div>
			<div id=list aria-label=Rows style="height:100px;overflow:auto"><div style="height:5000px"><p id=row style="position:sticky;top:0">Row 0</div></div><div style="height:3000px"></div><p id=more>
			<script>list.onscroll = () => row.textContent = 'Row ' + Math.round(list.scrollTop / 85);
			onscroll = () => { if (scrollY > 2000) fetch('/slow').then(r => r.text()).then(t => more.textContent = t) }</script>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Web.Handle("/slow", slowly("Older posts"))
			s.Must("hover", rig.Args{"ref": s.Ref("Account")}).Shows("[Profile]")
			s.Must("scroll", rig.Args{"direction": "down", "ref": s.Ref("Rows")}).Shows("Row 1")
			s.Must("scroll", rig.Args{"direction": "up"}).Shows("at the start")
			s.Must("scroll", rig.Args{"direction": "bottom"}).Shows("Older posts")
		},
	}, {
		Name: "boxes that start at their far end",
		HTML: `<div id=chat aria-label=Chat style="height:100px;overflow:auto;display:flex;flex-direction:column-reverse"><p style="flex:0 0 900px;margin:0">Hello</div>
			<div id=strip dir=rtl style="width:200px;overflow:auto"><div style="width:900px"><button>First</button></div></div>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			scroll := func(direction, name string) rig.Result {
				return s.Must("scroll", rig.Args{"direction": direction, "ref": s.Ref(name)})
			}
			scroll("down", "Chat").Shows("at the end")
			scroll("top", "Chat").Shows("scrolled to 0%")
			s.Equals(`chat.scrollTop`, -800)
			scroll("bottom", "Chat").Shows("scrolled to 100%")
			scroll("right", "First").Shows("at the end")
			scroll("left", "First").Shows("scrolled to 76%")
			s.Equals(`[chat.scrollTop, strip.scrollLeft]`, []int{0, -170})
		},
	}, {
		Name: "native and pointer drags",
		HTML: `<p draggable=true ondragstart="event.dataTransfer.setData('text', 'note-3')">Note</p><p id=knob>Knob</p>
			<p role=button id=bin style="margin-top:150px;height:60px" ondragover="return false" ondrop="seen.push(event.dataTransfer.getData('text'))">Bin</p>
			<script>knob.onpointerdown = (e) => { e.preventDefault(); onpointerup = (e) => seen.push(e.target.id) }</script>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Must("drag", rig.Args{"from": s.Ref("Note"), "to": s.Ref("Bin")})
			s.Must("drag", rig.Args{"from": s.Ref("Knob"), "to": s.Ref("Bin")})
			s.Equals(`seen`, []string{"note-3", "bin"})
		},
	}})
}

func TestKeyboard(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Trust, []rig.Case{{
		Name: "keys arrive one by one",
		HTML: `<form action=/found><input id=f name=q aria-label=Words value=a onkeydown="seen.push(event.code)"><input aria-label=Short maxlength=2><input aria-label=Fixed readonly><button>Go</button></form>`,
		Run: func(t *testing.T, s *rig.Scene) {
			s.Fails("not_editable", "type", rig.Args{"text": "lost"})
			s.Must("type", rig.Args{"ref": s.Ref("Words"), "text": "B 1é😀"}).Shows(`"aB 1é😀"`)
			s.Equals(`seen`, []string{"KeyB", "Space", "Digit1", "", ""})
			s.Must("press", rig.Args{"keys": "Control+a Backspace Tab"}).Shows(`focus: textbox "Short"`)
			s.Fails("value_mismatch", "type", rig.Args{"text": "abc"}).Shows(`"ab"`)
			s.Fails("not_editable", "type", rig.Args{"ref": s.Ref("Fixed"), "text": "x"})
			s.Fails("blocked", "press", rig.Args{"keys": "Control+v"})
			s.Must("type", rig.Args{"ref": s.Ref("Words"), "text": "lamp\n"}).Shows("/found?q=lamp")
		},
	}, {
		Name: "keys that are lost or make another value",
		HTML: `<div oninput="innerHTML = '<input aria-label=Redrawn value=' + event.target.value + '>'"><input aria-label=Redrawn></div>
			<input type=date aria-label=Day><input aria-label=Digits oninput="value = value.replace(/\D/g, '')">
			<form onsubmit="seen.push('sent'); return false"><input aria-label=Short maxlength=3></form>
			<input aria-label=Pair oninput="if (value.length == 2) next.focus()"><input id=next aria-label=Rest oninput="if (value.length == 2) remove()">`,
		Run: func(_ *testing.T, s *rig.Scene) {
			typeIn := func(name, text string) rig.Result { return s.Call("type", rig.Args{"ref": s.Ref(name), "text": text}) }
			typeIn("Redrawn", "hello").Fails("value_mismatch").Shows("4 of the keys")
			typeIn("Day", "2027-03-04").Fails("value_mismatch").Shows("Use fill")
			typeIn("Digits", "1.5").Fails("value_mismatch").Shows(`"15"`)
			typeIn("Short", "12345\n").Fails("value_mismatch").Shows("the rest was not typed", `"123"`)
			s.Equals(`seen`, []string{})
			typeIn("Pair", "1234").Must()
		},
	}, {
		Name: "typing waits for a debounced search",
		HTML: `<input type=search aria-label=Search oninput="clearTimeout(window.t); t = setTimeout(() => out.textContent = 'Results for ' + value, 300)"><p id=out>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fill("Search", "lam").Shows("Results for lam")
			s.Must("type", rig.Args{"text": "p"}).Shows("Results for lamp")
		},
	}})
}

func TestTabsAndDialogs(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Trust, []rig.Case{{
		Name:  "history and failures",
		HTML:  `<h1>First</h1><a href="http://gone.invalid/">Broken</a>`,
		Pages: map[string]string{"/second": `<h1>Second</h1>`},
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Web.Handle("/missing", http.NotFound)
			s.Must("navigate", rig.Args{"url": "shop.test/second"}).Shows("# Second")
			s.Must("navigate", rig.Args{"url": "back"}).Shows("# First")
			s.Fails("navigation_failed", "navigate", rig.Args{"url": "back"})
			s.Must("navigate", rig.Args{"url": "forward"}).Shows("# Second")
			s.Must("navigate", rig.Args{"url": "reload"}).Shows("# Second")
			s.Open("/second#part").Shows("# Second")
			s.Open("/missing").Shows("HTTP 404")
			s.Fails("navigation_failed", "navigate", rig.Args{"url": "gone.invalid"}).Shows("NAME_NOT_RESOLVED")
			s.Fails("navigation_failed", "snapshot", nil)
			s.Click(s.Open("/").Ref("Broken")).Fails("navigation_failed")
			s.Must("navigate", rig.Args{"url": "back"}).Shows("# First")
		},
	}, {
		Name: "dialogs",
		HTML: `<button onclick="out.textContent = 'Hello ' + prompt('Your name?', 'nobody')">Ask</button><button onclick="setTimeout(alert, 1200, 'Later')">Arm</button>
			<button onclick="onbeforeunload = () => true">Edit</button><p id=out>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fails("invalid_input", "dialog", rig.Args{"accept": true})
			s.Click("Ask").Shows(`prompt: Your name? = "nobody"`)
			s.Fails("dialog_open", "snapshot", nil).Shows("Your name?")
			s.Must("dialog", rig.Args{"accept": true, "text": "Ada"}).Shows("Hello Ada")
			s.Click("Arm").Must()
			s.Fails("dialog_open", "wait", rig.Args{"text": "never"}).Shows("Later")
			s.Must("dialog", rig.Args{"accept": true})
			s.Click("Edit").Must()
			s.Open("/away").Shows("beforeunload")
			s.Must("dialog", rig.Args{"accept": false}).Shows("nothing changed")
			s.Open("/away").Shows("beforeunload")
			s.Must("dialog", rig.Args{"accept": true}).Shows("Done.")
		},
	}, {
		Name:  "a sign-in window comes and goes",
		HTML:  `<button onclick="open('http://id.test/in', '', 'width=400,height=400')">Sign in</button><a href=/other target=_blank>Other</a><p id=out><script>onmessage = (e) => out.textContent = e.data</script>`,
		Pages: map[string]string{"/in": `<button onclick="opener.postMessage('Welcome back', '*'); window.close()">Continue</button>`, "/other": `<h1>Beside</h1>`},
		Run: func(_ *testing.T, s *rig.Scene) {
			first := s.Opened.Tab()
			s.Click(s.Click("Sign in").Shows("current tab").Ref("Continue")).Shows("tab "+first, "Welcome back")
			second := s.Click("Other").Shows("# Beside").Tab()
			s.Must("tabs", nil).Shows(second+" (current)", first+" ")
			s.Must("tabs", rig.Args{"action": "use", "tab": first}).Shows("Sign in")
			s.Must("tabs", rig.Args{"action": "close", "tab": second})
			s.Fails("no_tab", "snapshot", rig.Args{"tab": second})
		},
	}, {
		Name: "a closed or crashed tab",
		HTML: `<h1>Alive</h1>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			waiting := s.Start("wait", rig.Args{"text": "never", "seconds": 40})
			s.Chrome.Tab("shop.test").Crash()
			waiting().Fails("no_tab").Shows("crashed")
			s.Must("navigate", rig.Args{"url": "reload"}).Shows("Alive")
			s.Must("navigate", rig.Args{"url": "http://two.test/", "new_tab": true})
			waiting = s.Start("wait", rig.Args{"text": "never", "seconds": 40})
			s.Chrome.Tab("two.test").Close()
			waiting().Fails("no_tab")
			s.Open("/").Shows("Alive")
		},
	}, {
		Name: "a frozen page holds up no other tab",
		Only: rig.Extension,
		HTML: `<button onclick="navigator.sendBeacon('/frozen'); for (;;);">Freeze</button>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			clicking := s.Start("click", rig.Args{"ref": s.Ref("Freeze")})
			s.Web.Await("/frozen", 1)
			s.Must("navigate", rig.Args{"url": "http://two.test/fine", "new_tab": true}).Shows("Done.")
			clicking().Fails("timeout").Shows("not responding")
			s.Must("navigate", rig.Args{"url": "http://shop.test/same-site", "tab": s.Opened.Tab()}).Shows("Done.", "is frozen")
			s.Must("tabs", rig.Args{"action": "close", "tab": s.Opened.Tab()})
		},
	}, {
		Name: "waiting",
		HTML: `<p id=p>Working`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fails("timeout", "wait", rig.Args{"gone": "Working", "seconds": 0.2})
			waiting := s.Start("wait", rig.Args{"gone": "Working", "url": "/finished", "seconds": 40})
			s.Truth(`location = '/finished'; 0`)
			waiting().Shows("Done.")
			s.Must("wait", rig.Args{"seconds": 0.01}).Shows("nothing changed")
		},
	}})
}
