package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"tabrein/internal/browser"
	"tabrein/internal/clip"
	"tabrein/internal/lazy"
)

const (
	maxFields     = 40   // shown in one prompt
	maxLabelText  = 200  // characters of a name or label
	maxValueText  = 2000 // characters of a value or question
	maxDialogText = 300  // characters of the dialog that holds a control
	maxItemText   = 120  // and of its row or card
)

// Kind says what a prompt wants.
type Kind string

// The kinds of prompt.
const (
	Approval    Kind = "approval" // answered with one of its choices
	Question    Kind = "question" // answered with a choice or with text
	HandoverAsk Kind = "handover" // answered with a tab, or Deny
	Warning     Kind = "warning"  // only acknowledged
)

// The IDs of the choices that prompts share.
const (
	AllowOnce = "once"
	Deny      = "deny"
	OK        = "ok"
)

// A Prompt waits for the person. Its texts are bounded and free of control
// characters other than line breaks, but a page or a model chose most of them.
type Prompt struct {
	ID        string    `json:"id"`
	Kind      Kind      `json:"kind"`
	Session   string    `json:"session"`
	Who       string    `json:"who"`
	Site      string    `json:"site"`
	Title     string    `json:"title"`   // what will happen, or the question
	Detail    string    `json:"detail"`  // why it asks; may be ""
	Control   string    `json:"control"` // the control's label; may be ""
	Dialog    string    `json:"dialog"`  // how the dialog that holds the control starts; may be ""
	Item      string    `json:"item"`    // the same for its row or card
	Caveat    string    `json:"caveat"`  // how Fields may differ from what is sent; may be ""
	Fields    []Field   `json:"fields"`
	Choices   []Choice  `json:"choices"` // an approval's start with Allow once and Deny
	Protected bool      `json:"protected"`
	Expires   time.Time `json:"expires,omitzero"`
}

// A Field is a value that an action may send, masked if it is a secret.
type Field struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// A Choice is one button of a prompt.
type Choice struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

// A Handover names the tab that the person gives to a session.
type Handover struct {
	Link browser.Link
	Key  string
}

// A Reply is the person's answer.
type Reply struct {
	Choice   string   `json:"choice"`
	Text     string   `json:"text"`
	Handover Handover `json:"-"`
}

func (p Prompt) accepts(a Reply) bool {
	return p.label(a.Choice) != "" || (p.Kind == Question && strings.TrimSpace(a.Text) != "") || (p.Kind == HandoverAsk && a.Handover.Link != nil)
}

func (p Prompt) label(choice string) string {
	if i := slices.IndexFunc(p.Choices, func(c Choice) bool { return c.ID == choice }); i >= 0 {
		return p.Choices[i].Label
	}
	return ""
}

func (p Prompt) tidy() Prompt {
	p.Who, p.Site, p.Control = line(p.Who, maxLabelText), line(p.Site, maxValueText), line(p.Control, maxLabelText)
	p.Title, p.Detail = printable(p.Title, maxValueText), line(p.Detail, maxValueText)
	p.Dialog, p.Item = clip.Text(line(p.Dialog, maxValueText), maxDialogText), clip.Text(line(p.Item, maxValueText), maxItemText)
	fields, choices := []Field{}, []Choice{}
	for _, f := range p.Fields[:min(len(p.Fields), maxFields)] {
		fields = append(fields, Field{line(bare(f.Label), maxLabelText), printable(f.Value, maxValueText)})
	}
	if more := len(p.Fields) - maxFields; more > 0 {
		fields = append(fields, Field{"Not shown", fmt.Sprintf("%d more fields", more)})
	}
	for _, c := range p.Choices {
		choices = append(choices, Choice{c.ID, line(c.Label, maxLabelText)})
	}
	p.Fields, p.Choices = fields, choices
	return p
}

var labelEnd = lazy.Regexp(`[\s\pZ*]*[:：][\s\pZ:：*]*$`)

// bare drops the colon that ends a page's label, since a prompt has its own.
func bare(label string) string { return cmp.Or(labelEnd().ReplaceAllString(label, ""), label) }

// printable drops what could move a terminal's cursor or reorder the text.
func printable(text string, most int) string {
	runes := []rune(strings.Map(func(r rune) rune {
		switch {
		case r != '\n' && (unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp)):
			return ' '
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text))
	if len(runes) > most {
		return fmt.Sprintf("%s… (%d more characters)", string(runes[:most]), len(runes)-most)
	}
	return string(runes)
}

func line(text string, most int) string {
	return printable(strings.Join(strings.Fields(text), " "), most)
}

// Text is the prompt without its choices, for a terminal or a dialog.
func (p Prompt) Text() string {
	var b strings.Builder
	// Indenting keeps a value from passing for a line of the prompt.
	indent := strings.NewReplacer("\n", "\n      ")
	fmt.Fprintf(&b, "%s: %s\n", p.Who, indent.Replace(p.Title))
	if p.Detail != "" {
		b.WriteString(p.Detail + "\n")
	}
	list := func(fields []Field) {
		for _, f := range fields {
			if f.Value != "" {
				fmt.Fprintf(&b, "  %s: %s\n", f.Label, indent.Replace(f.Value))
			}
		}
	}
	list([]Field{{"Site", p.Site}, {"Control", p.Control}, {"In dialog", p.Dialog}, {"In item", p.Item}})
	if p.Caveat != "" {
		b.WriteString(p.Caveat + "\n")
	}
	list(p.Fields)
	return b.String()
}
