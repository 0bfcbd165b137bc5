package e2e

import (
	"testing"

	"tabrein/e2e/rig"
)

func TestOutlineHidden(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Trust, []rig.Case{{
		Name: "what is flattened or clipped to nothing is left out",
		HTML: `<ul style="position:absolute;transform:scaleY(0)"><li><a href=/o>gone</a></ul><p style="transform:scaleX(0)">gone<p style="scale:1 0">gone
			<p style="transform:rotateX(90deg)">gone<p style="clip-path:inset(0 0 100% 0)">gone<p style="clip-path:inset(0 60% 0 40% round 2px)">gone
			<p style="clip-path:polygon(0 0,100% 0,100% 0,0 0)">gone<p style="clip-path:circle(0 at 9px 9px)">gone<p style="clip-path:xywh(0 0 100% 0)">gone
			<p style="clip-path:inset(0 50% 0 0)">Half<p style="clip-path:polygon(0 0,100% 0,90% 100%,0 100%)">Slanted<p style="clip-path:circle(90% at 0 0)">Round
			<div style="height:0;transform:rotate(90deg)">Overflowing</div><p style="transform:scaleX(-1)">Mirrored`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Opened.Shows("Half", "Slanted", "Round", "Overflowing", "Mirrored").Lacks("gone")
		},
	}, {
		Name: "a flip card shows the side that is up",
		HTML: `<style>.card { transform-style: preserve-3d; position: relative } .side { backface-visibility: hidden } .over { transform: rotateY(180deg) }</style>
			<div class=card id=c><div class=side>Question</div><div class="side over" style="position:absolute;top:0">Answer</div></div>
			<p class=over>Reversed</p><button onclick="c.classList.toggle('over')">Flip</button>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Opened.Shows("Question", "Reversed").Lacks("Answer")
			s.Click("Flip").Must()
			s.Look().Shows("Answer").Lacks("Question")
		},
	}})
}
