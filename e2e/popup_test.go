package e2e

import (
	"net/http"
	"testing"

	"tabrein/e2e/rig"
)

func TestPopupSentOnLater(t *testing.T) {
	t.Parallel()
	// The delay puts the pop-up's request in the moment in which its tab is taken.
	const html = `<button onclick="const w = window.open(); setTimeout(() => w.location = '/receipt', 60)">Show</button>`
	rig.Run(t, rig.Normal, []rig.Case{
		{
			Name: "to a page", HTML: html, Pages: map[string]string{"/receipt": `<h1>Receipt</h1>`},
			Run: func(_ *testing.T, s *rig.Scene) {
				s.Click("Show").Must().Shows("current tab", "# Receipt")
				s.Web.Expect("/receipt", 1)
			},
		},
		{
			Name: "to no content", HTML: html,
			Run: func(_ *testing.T, s *rig.Scene) {
				s.Web.Handle("/receipt", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
				s.Click("Show").Must()
				s.Web.Expect("/receipt", 1)
			},
		},
	})
}
