package outline

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

var (
	fenceTag  = regexp.MustCompile(`(?i)[<＜﹤]([\s\x{200c}\x{200d}]*[/／]?[\s\x{200c}\x{200d}]*page\s*[-‐‑‒–—−])`)
	ownPhrase = regexp.MustCompile(`(?m)^(part \d+ of \d|in part \d+:|tab t\d)`)
)

// Fence puts untrusted text between tags that it cannot close, since their id
// is new and anything like them inside is broken up.
func Fence(text string) string {
	var random [8]byte
	_, _ = rand.Read(random[:]) // never fails
	// Digits cost a third of the tokens that hex does.
	id := fmt.Sprintf("%09d", binary.BigEndian.Uint64(random[:])%1e9)
	text = visible(text)
	if strings.ContainsAny(text, "<＜﹤") {
		text = fenceTag.ReplaceAllString(text, "‹$1")
	}
	return "<page-" + id + ">\n" + text + "\n</page-" + id + ">"
}

// Defang keeps untrusted text from passing for a control, a link or one of
// tabrein's own lines, by putting a backslash before what would.
func Defang(text string) string {
	text = visible(text)
	if strings.Contains(text, "part ") || strings.Contains(text, "tab t") {
		text = ownPhrase.ReplaceAllString(text, `\$1`)
	}
	start, end := nextRef(text, 0)
	if start < 0 {
		return text
	}
	var b strings.Builder
	done := 0
	for ; start >= 0; start, end = nextRef(text, end) {
		b.WriteString(text[done:start] + `\`)
		done = start
	}
	return b.String() + text[done:]
}

// OneLine defangs untrusted text that has to stay on one line, such as a title.
func OneLine(text string, limit int) string {
	return Defang(Clip(strings.Join(strings.Fields(text), " "), limit))
}

// visible drops what a model would read and a person would not see: control
// and formatting characters, but for the joiners that scripts and emoji need.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r < 0x7f, r == '\n', r == '\t', r == 0x200c, r == 0x200d:
			return r
		case unicode.IsControl(r), unicode.Is(unicode.Cf, r), r >= 0xe0000 && r <= 0xe01ef:
			return -1
		}
		return r
	}, text)
}
