package e2e

import (
	"testing"

	"tabrein/e2e/rig"
)

func TestListeningFieldInAFrame(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Trust, []rig.Case{{
		Name: "is still a field", Only: rig.Extension,
		HTML:  `<iframe src=/inner></iframe>`,
		Pages: map[string]string{"/inner": `<form onclick=""><input aria-label=Name onclick=""><input aria-label=Town></form>`},
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Fill("Name", "Ada", "Town", "Oslo").Must()
			s.Equals(`[...frames[0].document.forms[0]].map((el) => el.value).join()`, "Ada,Oslo")
		},
	}})
}
