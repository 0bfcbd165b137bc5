// Package clip shortens text for a person to read. Use [Text]. What a model
// reads goes through outline.Clip, which never cuts a ref.
package clip

// Text returns at most limit characters, of which the last is "…" if any are left out.
func Text(text string, limit int) string {
	count, last := 0, 0
	for i := range text {
		if count++; count > limit {
			return text[:last] + "…"
		}
		last = i
	}
	return text
}
