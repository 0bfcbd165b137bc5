package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tabrein/e2e/rig"
)

var panelShots = flag.String("panel.shots", "", "a `folder` for a screenshot of every state that the panel's tests audit")

// A sidePanel is the panel's page, with what the tests of the panel do to it.
type sidePanel struct {
	*rig.Page
	t *testing.T
}

// openSidePanel opens Chrome's real side panel beside the tab in view.
func openSidePanel(t *testing.T, p *rig.Product) sidePanel {
	t.Helper()
	// Only a page of the extension, with a gesture, may open it.
	p.Person.Arrive()
	p.Person.Sees("Connected")
	p.Person.Do("Runtime.evaluate", rig.Args{"userGesture": true, "awaitPromise": true, "expression": `
		chrome.tabs.query({}).then((tabs) => chrome.sidePanel.open({ windowId: tabs.find((tab) => !tab.url.startsWith(origin)).windowId }))`}, nil)
	s := sidePanel{anotherPanel(t, p, p.Person.ID), t}
	p.Person.Leave()
	s.Do("Emulation.setFocusEmulationEnabled", rig.Args{"enabled": true}, nil)
	s.Sees("Connected")
	s.Await(`innerWidth >= 320`)
	s.Equals(`chrome.runtime.getContexts({ contextTypes: ['SIDE_PANEL'] }).then((all) => all.length)`, 1)
	return s
}

func panelTargets(p *rig.Product, except string) []rig.Target {
	return slices.DeleteFunc(p.Chrome.Targets("page"), func(g rig.Target) bool { return g.URL != p.PanelURL() || g.ID == except })
}

// anotherPanel waits for a page of the panel other than this one.
func anotherPanel(t *testing.T, p *rig.Product, except string) *rig.Page {
	t.Helper()
	var found []rig.Target
	rig.Until(t, "a panel to open", func() bool {
		found = panelTargets(p, except)
		return len(found) > 0
	})
	return p.Chrome.Attach(found[0].ID)
}

// The modifiers of a key, as the protocol numbers them.
const (
	panelControl = 2
	panelShift   = 8
)

func (s sidePanel) enter(modifiers int) {
	s.t.Helper()
	s.Do("Input.dispatchKeyEvent", rig.Args{"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 13, "text": "\r", "modifiers": modifiers}, nil)
	s.Do("Input.dispatchKeyEvent", rig.Args{"type": "keyUp", "key": "Enter", "windowsVirtualKeyCode": 13, "modifiers": modifiers}, nil)
}

func (s sidePanel) write(text string) {
	s.t.Helper()
	s.Click("Message")
	s.Type(text)
}

// attach does what picking files in the paperclip's chooser does.
func (s sidePanel) attach(paths ...string) {
	s.t.Helper()
	var input struct{ Result struct{ ObjectID string } }
	s.Do("Runtime.evaluate", rig.Args{"expression": `document.querySelector('input[type=file]')`}, &input)
	s.Do("DOM.setFileInputFiles", rig.Args{"objectId": input.Result.ObjectID, "files": paths}, nil)
}

// armed waits until the prompt takes answers.
func (s sidePanel) armed() {
	s.t.Helper()
	s.Await(`document.querySelector('[role=alertdialog] [aria-disabled=false]')`)
}

func (s sidePanel) badge(want string) {
	s.t.Helper()
	rig.Until(s.t, "the badge to say "+want, func() bool { return s.Eval(`chrome.action.getBadgeText({})`) == want })
}

// audit requires that what is shown now has no axe-core violation and does not
// spill sideways, both narrow and light, and wide and dark.
func (s sidePanel) audit(state string) {
	s.t.Helper()
	if s.Eval(`typeof axe`) == "undefined" {
		axe, err := os.ReadFile(filepath.Join(rig.Root(), "node_modules", "axe-core", "axe.min.js"))
		if err != nil {
			s.t.Fatalf("axe-core is not installed; run `make packages`: %v", err)
		}
		s.Do("Runtime.evaluate", rig.Args{"expression": string(axe)}, nil)
	}
	s.Eval(`window.ownSize ??= [innerWidth, innerHeight].join()`)
	for scheme, width := range map[string]int{"light": 320, "dark": 600} {
		s.Do("Emulation.setEmulatedMedia", rig.Args{"features": []rig.Args{{"name": "prefers-color-scheme", "value": scheme}}}, nil)
		s.Do("Emulation.setDeviceMetricsOverride", rig.Args{"width": width, "height": 640, "deviceScaleFactor": 1, "mobile": false}, nil)
		// Dark differs only in its colours, and a whole run is dear.
		only := map[string]string{"dark": "runOnly: ['color-contrast', 'link-in-text-block']"}[scheme]
		found := s.Eval(`axe.run({ resultTypes: ['violations'], ` + only + ` }).then(({ violations }) => [
			...violations.flatMap(({ id, nodes }) => nodes.map((node) => id + ': ' + node.html + ' ' + node.failureSummary)),
			...[...document.querySelectorAll('html, main, .prompt, .body')]
				.filter((el) => el.scrollWidth > el.clientWidth).map((el) => el.cloneNode().outerHTML + ' spills sideways'),
		].join('\n'))`)
		if found != "" {
			s.t.Errorf("%s, %s:\n%s", state, scheme, found)
		}
		s.shoot(state + "-" + scheme)
	}
	s.Do("Emulation.setEmulatedMedia", rig.Args{}, nil)
	s.ownSize()
}

func (s sidePanel) shoot(name string) {
	s.t.Helper()
	if *panelShots != "" {
		s.Screenshot(filepath.Join(*panelShots, name+".png"))
	}
}

// ownSize undoes an audit's sizes. The panel is laid out again a moment later, and a click before that would miss.
func (s sidePanel) ownSize() {
	s.t.Helper()
	s.Do("Emulation.clearDeviceMetricsOverride", nil, nil)
	s.Await(`[innerWidth, innerHeight].join() === ownSize`)
}
