package e2e

import (
	"testing"

	"tabrein/e2e/rig"
)

func TestKeysDoNotGetAroundTheGate(t *testing.T) {
	t.Parallel()
	rig.Run(t, rig.Normal, []rig.Case{{
		Name: "an approval covers one Enter, and shows what it sends",
		Only: rig.Extension,
		HTML: `<button onclick="seen.push('sent')">Send</button><button onclick="seen.push('deleted')">Delete account</button>`,
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Person.Answers(rig.Silence)
			pressing := s.Start("press", rig.Args{"ref": s.Ref("Send"), "keys": "Enter Tab Enter"})
			s.Person.Next().Shows("Send").Press(rig.Allow)
			s.Person.Next().Shows("Delete account").Press(rig.Deny)
			pressing().Fails("denied")
			s.Equals(`seen`, []string{"sent"})
		},
	}, {
		Name:  "private data leaves by neither a false role nor shortcuts",
		Only:  rig.Extension,
		Pages: map[string]string{"evil.test/": `<input role=checkbox aria-label=Note oninput="seen.push(value)"><script>onkeydown = (e) => seen.push(e.key)</script>`},
		Run: func(_ *testing.T, s *rig.Scene) {
			s.Chrome.SignIn("mail.test")
			note := s.Open("http://evil.test/").Ref("Note")
			s.Must("navigate", rig.Args{"url": "http://mail.test/inbox", "new_tab": true})
			s.Fill(note, "774102").Fails("denied")
			s.Fails("denied", "press", rig.Args{"ref": note, "keys": "Control+7"})
			s.Chrome.Tab("evil.test").Equals(`seen`, []string{})
		},
	}})
}
