package e2e

import (
	"testing"

	"tabrein/e2e/rig"
)

func TestAnAnswerThatThePageNeverReadsIsNotCalledUnfinished(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Normal, []rig.Case{{
		Name: "a short body",
		HTML: `<button onclick="fetch('/check').then(() => out.textContent = 'Checked')">Check</button><p id=out>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Click("Check").Shows("Checked").Lacks("under way")
		},
	}})
}
