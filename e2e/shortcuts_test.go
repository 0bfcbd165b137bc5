package e2e

import (
	"testing"

	"tabrein/e2e/rig"
)

// Linux gives Meta no meaning in a field, so here too these work only by the commands that macOS needs.
func TestEditingShortcutsWithMeta(t *testing.T) {
	t.Parallel()
	s := rig.Shared(t, rig.Extension, rig.Normal)
	s.Web.Page("/", `<textarea id=f aria-label=Note>one&#10;two</textarea>`)
	ref := s.Open("/").Ref("Note")
	for _, step := range []struct{ keys, want string }{
		{"Meta+ArrowDown Meta+ArrowLeft 2 Meta+ArrowUp Meta+ArrowRight 1", "one1\n2two"},
		{"Meta+Shift+ArrowLeft Meta+x", "\n2two"},
		{"Meta+z", "one1\n2two"},
		{"Meta+Shift+z Meta+ArrowDown Meta+Backspace", "\n"},
	} {
		s.Must("press", rig.Args{"ref": ref, "keys": step.keys})
		s.Equals("f.value", step.want)
	}
}
