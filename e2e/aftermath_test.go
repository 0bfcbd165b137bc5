package e2e

import (
	"net/http"
	"testing"

	"tabrein/e2e/rig"
)

func TestAClickUnderWayWhenTheSocketDropsCommitsNothing(t *testing.T) {
	t.Parallel()
	s := rig.Shared(t, rig.Extension, rig.Normal)
	dropped := make(chan struct{})
	s.Web.Handle("/pause", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-dropped:
		case <-r.Context().Done():
		}
	})
	s.Web.Page("/", `<button onclick="
		const pause = new XMLHttpRequest(); pause.open('GET', '/pause', false); try { pause.send() } catch {}
		fetch('/commit', { method: 'POST', body: 'item=rope' }).then(() => seen.push('sent'), () => seen.push('refused'))">Next</button>`)
	clicked := s.Start("click", rig.Args{"ref": s.Open("/").Ref("Next")})
	s.Web.Await("/pause", 1)
	s.Chrome.DropSocket()
	clicked().Fails("interrupted")
	close(dropped)

	s.Await("seen.length")
	s.Equals("seen", []string{"refused"})
	s.Web.Expect("/commit", 0)
	s.AwaitBrowser()
}
