// Package outline turns what a page's walker found into the text that a model
// reads. [Render] writes a line, [Cut] divides a page into parts, [Changes]
// compares two pages, [Find] searches one, and [Fence] marks the result as
// untrusted. It does no I/O.
package outline

import (
	"strconv"
	"strings"
)

// A Control is something on a page that can be operated.
type Control struct {
	Role    string
	ID      int // its number within its document
	Meaning int // goes up when the element comes to stand for something else
	Name    string
	Value   string // a link's target, or what a field holds
	State   string
}

// A walker's line is text and controls in turn, all separated by tabs.
const fieldsPerControl = 6

// Controls calls visit with each control of a walker's line.
func Controls(raw string, visit func(Control)) {
	for _, rest, more := strings.Cut(raw, "\t"); more; _, rest, more = strings.Cut(rest, "\t") {
		var c Control
		c, rest = cutControl(rest)
		visit(c)
	}
}

func cutControl(raw string) (Control, string) {
	var f [fieldsPerControl]string
	for i := range f {
		f[i], raw, _ = strings.Cut(raw, "\t")
	}
	id, _ := strconv.Atoi(f[1])
	meaning, _ := strconv.Atoi(f[2])
	return Control{f[0], id, meaning, f[3], f[4], f[5]}, raw
}

// Render writes a walker's line for a model. ref numbers each control. Links
// show their targets as target writes them, unless it is nil.
func Render(raw string, ref func(Control) int, target func(href string) string) string {
	if !strings.Contains(raw, "\t") {
		return Defang(raw)
	}
	var b strings.Builder
	b.Grow(len(raw))
	for afterControl := false; ; {
		text, rest, more := strings.Cut(raw, "\t")
		if afterControl && text != "" && text[0] != ' ' {
			b.WriteByte(' ')
		}
		b.WriteString(Defang(text))
		if !more {
			return b.String()
		}
		var c Control
		c, raw = cutControl(rest)
		if (afterControl || c.Role != "link") && b.Len() > 0 && !strings.HasSuffix(b.String(), " ") {
			b.WriteByte(' ')
		}
		afterControl = c.write(&b, ref(c), target)
	}
}

// write reports whether what follows the control needs a space before it.
func (c Control) write(b *strings.Builder, ref int, target func(string) string) bool {
	isLink := c.Role == "link"
	if isLink {
		b.WriteString("[" + escape(c.Name) + "](" + Ref(ref) + ")")
		if target != nil && c.Value != "" {
			b.WriteString("<" + escape(target(c.Value)) + ">")
		}
	} else {
		b.WriteString(c.Role + " ")
		if c.Name != "" {
			b.WriteString(Quote(c.Name) + " ")
		}
		b.WriteString(Ref(ref))
		if c.Value != "" {
			b.WriteString(" = " + Quote(c.Value))
		}
	}
	if c.State != "" {
		b.WriteString(" " + Defang(c.State))
	}
	return !isLink || c.State != ""
}

// The walker sends a value's line breaks as carriage returns.
var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `[`, `\[`, `]`, `\]`, "\r", `\n`, "\n", `\n`)

func escape(name string) string { return Defang(escaper.Replace(name)) }

// Quote writes a page's words as a name or value is written.
func Quote(text string) string { return `"` + escape(text) + `"` }

// Ref writes a ref's number as a model sees it.
func Ref(n int) string { return "e" + strconv.Itoa(n) }

// ParseRef reads a ref such as "e12".
func ParseRef(ref string) (int, bool) {
	ref = strings.TrimSpace(ref)
	n, err := strconv.Atoi(strings.TrimPrefix(ref, "e"))
	return n, err == nil && n > 0 && ref == Ref(n)
}

// Refs returns the numbers of the refs in rendered text.
func Refs(text string) []int {
	var refs []int
	for start, end := nextRef(text, 0); start >= 0; start, end = nextRef(text, end) {
		if n, ok := ParseRef(text[start:end]); ok {
			refs = append(refs, n)
		}
	}
	return refs
}

// nextRef finds the next word, from an offset on, that reads as a ref.
func nextRef(text string, from int) (start, end int) {
	for i := from; i+1 < len(text); i++ {
		if text[i] != 'e' || !isDigit(text[i+1]) || (i > 0 && !strings.ContainsRune(" (\n\t", rune(text[i-1]))) {
			continue
		}
		for end = i + 1; end < len(text) && isDigit(text[end]); end++ {
		}
		if end == len(text) || text[end]|0x20 < 'a' || text[end]|0x20 > 'z' {
			return i, end
		}
	}
	return -1, -1
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Clip shortens text to about limit bytes. It cuts between words, so that it
// never turns one ref into another.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if space := strings.LastIndexByte(text[:limit+1], ' '); space > 0 {
		return text[:space] + "…"
	}
	return strings.ToValidUTF8(strings.TrimRight(text[:limit], "0123456789"), "") + "…"
}
