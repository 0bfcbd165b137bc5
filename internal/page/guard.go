package page

import (
	"context"
	"iter"
	"reflect"

	"tabrein/internal/browser"
	"tabrein/internal/lazy"
)

// A Guard decides what may happen in one tab. A page reads nothing and sends
// no input without its leave. Its errors are [fault.Error]s, denied or
// blocked, and go to the agent as they are.
//
// The context of Act and Request also ends when the document is replaced or
// control of the tab is lost.
type Guard interface {
	// See is asked when a call starts, and again before anything from a
	// document goes into a result.
	See(ctx context.Context, s Sight) error
	// Veils reports whether a frame at this address must be left out of a
	// page at the address top. Using the frame's ref then goes through See.
	Veils(top, frame string) bool
	// Return is asked before the tab reloads or moves through its history.
	Return(ctx context.Context, address string) error
	// Act is asked right before input is sent. If it asked the person, the
	// page checks afterwards that the target is still what they approved.
	Act(ctx context.Context, a Action) (asked bool, err error)
	// Request decides a paused request and reports whether it was sent. It
	// runs on a goroutine of its own. An action does not end between a call
	// of p.Hold and the return of Request.
	Request(ctx context.Context, r *browser.Request, p browser.Paused) (sent bool)
	// Passed reports a fetch with a safe method. It must not wait.
	Passed(r *browser.Request)
	// Loaded reports that a frame has a new document. It must not wait.
	Loaded(frameID, address string, top bool)
	// Moved reports that the top document changed its own address. It must not wait.
	Moved(address string)
}

// A Sight is a document that the agent is about to learn from.
type Sight struct {
	URL   string
	Links iter.Seq2[string, string] // address and label of links not reported before; may be nil
}

// Verb is a kind of input.
type Verb string

// The verbs. Hover and Scroll are not writes.
const (
	Click    Verb = "click"
	Fill     Verb = "fill"
	Type     Verb = "type"
	Press    Verb = "press"
	Hover    Verb = "hover"
	Scroll   Verb = "scroll"
	Drag     Verb = "drag"
	Upload   Verb = "upload"
	Answer   Verb = "dialog" // accepting a JavaScript dialog, whose message is the target's name
	Evaluate Verb = "evaluate"
)

// An Action is input that is about to be sent, with what the page shows of
// where it will land. The page chose every string in its targets.
type Action struct {
	Verb    Verb
	URL     string // the tab's address
	Keys    string // what Press presses; "Enter" also for typed text with a line break
	Targets []Target
	// Prepares is set when only the focus is about to move, for the input that is described.
	Prepares bool
	Socket   bool // the page has an open WebSocket; known when Keys holds Enter
}

// A Target is an element that input will land on.
type Target struct {
	Role     string `json:"role"`
	Name     string `json:"name"`
	FrameURL string `json:"frameURL"`
	// Activates is set when the input will trigger the element, as a click
	// does, or Enter or Space on a button or link.
	Activates bool   `json:"activates"`
	Href      string `json:"href"`    // where a link leads; "" for "#" and javascript:
	Search    bool   `json:"search"`  // it is a search field, a combobox, or in a search form
	Message   bool   `json:"message"` // it takes free text, as a chat box does
	Secret    bool   `json:"secret"`  // it holds a password, card number or one-time code
	Current   string `json:"current"` // the text in it now, unless Secret
	Value     string `json:"value"`   // what the agent is putting in: text, or files' names
	Form      *Form  `json:"form"`    // the form that this input will submit
	// Dialog and Item are the first words of the dialog, and of the row or card,
	// that hold an element which is activated or gets Enter.
	Dialog string `json:"dialog"`
	Item   string `json:"item"`
	Record string `json:"record"` // tells that item from the others; never shown
	// Secrets are the values of the document's secret fields, so that they
	// can be masked wherever they turn up. Password says that one is a password.
	Secrets  []string `json:"secrets"`
	Password bool     `json:"password"`
}

// clock matches a countdown: 1:00, or a number of seconds or minutes.
var clock = lazy.Regexp(`\b(\d\d?(:\d\d)+\b|\d{1,3}\s?((s|se[ck]s?|se[ckg][ou]nd\w*|mins?|minut\w*)\b|[秒分초]))`)

// Same reports whether t is still the target that the person approved. Clocks
// may run on in its dialog. Of its item only the Record counts, since a row's
// status can change at any time.
func (t Target) Same(approved Target) bool { return reflect.DeepEqual(t.steady(), approved.steady()) }

func (t Target) steady() Target {
	text := []rune(clock().ReplaceAllString(t.Dialog, ""))
	// Where a long text is cut depends on the width of its numbers.
	t.Dialog, t.Item = string(text[:min(len(text), comparedText)]), ""
	return t
}

const comparedText = 300 // characters of a dialog

// A Form is about to be submitted.
type Form struct {
	Method string  `json:"method"` // GET, POST or DIALOG
	Action string  `json:"action"`
	Button string  `json:"button"` // the label of the button that submits it
	NewTab bool    `json:"newTab"`
	Search bool    `json:"search"`
	Fields []Field `json:"fields"`
}

// A Field is one value of a form, before the page's own handlers have run.
type Field struct {
	Label  string `json:"label"` // its accessible name, or else its name attribute
	Value  string `json:"value"` // "" if Secret
	Secret bool   `json:"secret"`
	Hidden bool   `json:"hidden"`
}
