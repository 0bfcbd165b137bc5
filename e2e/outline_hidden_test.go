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
	}, {
		Name: "controls that appear on hover leave something to hover on",
		HTML: `<style>.a { opacity: 0 } tr:hover .a, .x { opacity: 1 } .m ul { display: none; position: absolute; left: 0; width: 50px; margin: 0 } .m:hover > ul { display: block }
			.b { visibility: hidden; &:is(:where(.g):hover *) { @media (min-width: 1px) { visibility: visible } } } .n:not(:hover) button { display: none }</style>
			<table><tr><td>Invoice<td><button class=a onclick="seen.push('edit')">Edit</button>
			<tr><td>Tip<td><span class=a>Secret</span><tr><td><a href=/l>Linked</a><td><button class=a>Drop</button><tr><td>Never<td><button hidden>Off</button></table>
			<div class=m><span>Account</span><ul><li><a href=/o>Orders</a></ul></div>
			<p class=g>Message <span class=b><button>Archive</button></span><p class=n>Note <button>Pin</button>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Opened.Lacks("Edit", "Secret", "Drop", "Orders", "Archive", "Pin").Shows("| Tip | |\n| [Linked](e2) | |\n| Never | |\n")
			for _, pair := range [][2]string{{"Account", "Orders"}, {"Message", "Archive"}, {"Note", "Pin"}, {"Invoice", "Edit"}} {
				ref := s.Opened.Matches(pair[0] + `[ |]*group (e\d+) \(more on hover\)`)[1]
				s.Must("hover", rig.Args{"ref": ref}).Shows(pair[1])
			}
			s.Click("Edit").Must()
			s.Equals(`seen`, []string{"edit"})
			s.Must("read", nil).Lacks("hover", "Orders")
		},
	}})
}
