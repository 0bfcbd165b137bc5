package clip

import "testing"

func TestText(t *testing.T) {
	for text, want := range map[string]string{"": "", "ab": "ab", "æøå": "æøå", "æøåx": "æø…", "🙂🙂🙂🙂🙂": "🙂🙂…"} {
		if got := Text(text, 3); got != want {
			t.Errorf("Text(%q, 3) = %q, want %q", text, got, want)
		}
	}
}
