package extract

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
)

// isJSON also takes one value to a line, whose commas would pass for a table's.
func isJSON(s *source) bool {
	text := strings.TrimSpace(s.text)
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return false
	}
	line, _, _ := strings.Cut(text, "\n")
	return json.Valid([]byte(line)) || json.Valid([]byte(text))
}

// readJSON keeps the text as it is, since parsing would round large numbers and
// lose repeated keys. Only the \u escapes of letters become the letters.
func readJSON(_ context.Context, s *source) (Result, error) {
	escapes := regexp.MustCompile(`(\\u[0-9a-fA-F]{4})+|\\.`)
	return Result{Text: escapes.ReplaceAllStringFunc(s.text, func(escape string) string {
		var letters string
		if escape[1] != 'u' || json.Unmarshal([]byte(`"`+escape+`"`), &letters) != nil ||
			strings.ContainsFunc(letters, func(r rune) bool { return r < 0xa0 || r == '\ufffd' }) || printable(letters) != letters {
			return escape
		}
		return letters
	})}, nil
}
