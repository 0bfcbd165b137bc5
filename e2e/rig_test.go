package e2e

import (
	"testing"

	"tabrein/e2e/rig"
)

// The second case borrows the product that the first one used.
func TestASharedProductComesBackClean(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Normal, []rig.Case{{
		Name: "a test leaves things behind",
		HTML: `<form method=post action=/order><input name=item aria-label=Item><button>Order</button></form>`,
		Run: func(t *testing.T, s *rig.Scene) {
			s.Truth(`localStorage.left = document.cookie = 'left=1'`)
			s.Person.Answers(rig.Silence)
			s.Fill("Item", "rope").Must()
			ordered := s.Start("click", rig.Args{"ref": s.Ref("Order")})
			s.Person.Next().Shows("shop.test", "rope").Press(rig.Allow)
			ordered().Shows("Done.")
			if body := s.Web.Expect("/order", 1)[0].Body; body != "item=rope" {
				t.Errorf("the server got %q", body)
			}
		},
	}, {
		Name: "the next finds none",
		HTML: `<form method=post action=/order><button>Order</button></form>`,
		Run: func(t *testing.T, s *rig.Scene) {
			s.Equals(`[localStorage.length, document.cookie]`, []any{0, ""})
			s.Click("Order").Fails("denied")
			s.Person.Asked(1)
			s.Web.Expect("/order", 0)
		},
	}})
}
