package e2e

import (
	"testing"

	"tabrein/e2e/rig"
)

func TestOutlineLayers(t *testing.T) {
	t.Parallel()
	const styles = `<!doctype html><style>.f { position: fixed; background: #eee } .a { position: absolute } .dim { position: fixed; inset: 0; background: #0008 }</style>`
	rig.Run(t, rig.Trust, []rig.Case{{
		Name: "the modal on top is shown, wherever it is written",
		HTML: styles + `<div role=dialog aria-modal=true id=t hidden class=f style="inset:30%;z-index:9">Discard? <button onclick="t.hidden = true">No</button></div>
			<div role=dialog aria-modal=true class=f style="inset:10%;z-index:1">Editing <button onclick="t.hidden = false">Close</button></div>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Click("Close").Shows("Discard?")
			s.Look().Lacks("Editing")
			s.Click("No").Shows("Editing")
		},
	}, {
		Name: "a backdrop puts one modal behind another",
		HTML: styles + `<div role=dialog aria-modal=true><div class=dim style="z-index:5"></div><div class=f style="inset:40%;z-index:6">Sure?</div></div>
			<div role=dialog aria-modal=true class=f style="inset:0 80% 0 0;z-index:2">Drawer <input autofocus></div>`,
		Run: func(_ *testing.T, s *rig.Scene) { s.Opened.Shows("Sure?").Lacks("Drawer") },
	}, {
		Name: "the native modal that opened last is shown",
		HTML: `<dialog id=a>Second</dialog><dialog id=b>First</dialog><script>b.showModal(); a.showModal(); a.blur()</script>`,
		Run:  func(_ *testing.T, s *rig.Scene) { s.Opened.Shows("Second").Lacks("First") },
	}, {
		Name: "a modal banner does not hide the modal beside it",
		HTML: styles + `<p>Page<div role=dialog aria-modal=true class=f style="inset:auto 0 0;z-index:99">Cookies</div>
			<div class=dim></div><div role=dialog aria-modal=true class=f style="inset:30%">Sign in</div>`,
		Run: func(_ *testing.T, s *rig.Scene) { s.Opened.Shows("Sign in", "Cookies").Lacks("Page") },
	}, {
		Name: "what is drawn over a backdrop is shown, and what is under it is not",
		HTML: styles + `<div class=f style="top:0;right:0;z-index:99;pointer-events:none">Early toast</div><header class=f style="top:0;z-index:3">no1</header>
			<div style="position:relative;z-index:1"><p class=f style="z-index:999">no2</div>
			<div class=dim style="z-index:10" onclick=""><div role=dialog aria-modal=true class=f style="inset:20%"><button>Save</button> last words</div></div>
			<section aria-live=polite><ol class=f style="bottom:0;z-index:99"><li>Late toast</ol></section>
			<p role=status>no3<p class=a style="top:50%;left:50%">no4<p class=a style="top:300vh;z-index:99">no5<p class=f style="z-index:99;opacity:0">no6</p>
			<div style="cursor:pointer"><b><b><b class=a style="z-index:99">Badge</b></b></b></div>no7`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Opened.Shows("last words", "Early toast", "Late toast").Lacks("no1", "no2", "no3", "no4", "no5", "no6", "no7")
			s.Must("read", nil).Shows("Late toast").Lacks("no1")
		},
	}, {
		Name: "with no backdrop, suggestions and toasts are shown and the page is not",
		HTML: styles + `<div class=f style="top:0;z-index:9">no1</div><div class=dim style="visibility:hidden"></div>
			<div role=dialog aria-modal=true class=f style="inset:20%"><input aria-label=Address oninput="p.hidden = false"></div>
			<p>no2<p class=a style="top:20px;left:0">no3</p><footer class=f style="bottom:0">no4</footer><div class=f style="top:0;right:0;z-index:9">Toast</div>
			<div id=p hidden class=a style="top:30%;left:30%;z-index:9"><div onclick="seen.push(1)">1 Main St</div></div>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Opened.Shows("Toast").Lacks("no1", "no2", "no3", "no4")
			s.Fill("Address", "1").Shows("1 Main St")
			s.Click("1 Main St").Must()
			s.Equals(`seen`, []int{1})
		},
	}, {
		Name: "a modal that is not visible hides nothing",
		HTML: styles + `<p>Page<div style="cursor:pointer">Card<div aria-modal=true class=f style="visibility:hidden">Closed</div></div>
			<div aria-modal=true class=f style="visibility:hidden"><table><tr><td>Closed</table></div>`,
		Run: func(_ *testing.T, s *rig.Scene) { s.Opened.Shows("Page", "Card").Lacks("Closed") },
	}})
}
