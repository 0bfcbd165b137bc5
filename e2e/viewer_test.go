package e2e

import (
	"slices"
	"testing"

	"tabrein/e2e/rig"
)

// Chrome detaches the extension's debugger when its PDF viewer starts, here while no call is under way.
func TestTabIsGuardedAgainAfterAPDF(t *testing.T) {
	t.Parallel()
	s := rig.Shared(t, rig.Extension, rig.Normal)
	s.Web.Page("/", `<p>Invoices`)
	s.Web.Raw("/a.pdf", "application/pdf", "%PDF-1.4")
	s.Open("/").Must()
	// Focus emulation makes a controlled background tab visible, so the page can tell when control ends and resumes.
	s.Truth(`self.states = []; document.onvisibilitychange = () => states.push(document.visibilityState);
		void document.body.insertAdjacentHTML('beforeend', '<iframe src=/a.pdf></iframe>')`)
	s.Await(`states.includes('hidden') && states.at(-1) == 'visible'`)
	s.Equals(`fetch('/commit', {method: 'DELETE'}).then(() => 'sent', () => 'refused')`, "refused")
	s.Web.Expect("/commit", 0)
}

// The viewer may start before, while or after a pop-up is attached, so several are opened.
func TestAPopUpWithAPDFIsShown(t *testing.T) {
	t.Parallel()
	s := rig.Shared(t, rig.Extension, rig.Normal)
	s.Web.Page("/", `<a href=/a.pdf target=_blank>Link</a> <button onclick="window.open('/a.pdf')">Script</button>`)
	s.Web.Raw("/a.pdf", "application/pdf", "%PDF-1.4")
	s.Open("/").Must()
	for _, ref := range slices.Repeat([]string{s.Ref("Link"), s.Ref("Script")}, 2) {
		s.Must("click", rig.Args{"ref": ref}).Shows("current tab", "(a PDF: ")
		s.Look().Shows("(a PDF: ")
	}
}
