package e2e

import (
	"testing"

	"tabrein/e2e/rig"
)

func TestFirstUseSaysThatThereIsNowhereToAsk(t *testing.T) {
	t.Parallel()
	p := newPatient(t, rig.Options{Link: rig.Own})
	p.Serve()
	p.CLI("up").Shows("nowhere to ask", "tabrein serve")
	p.CLI("doctor").Shows("nowhere to ask", "tabrein serve")
}
