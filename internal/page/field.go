package page

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"tabrein/internal/cdp"
	"tabrein/internal/fault"
)

const (
	// mostKeyed is the longest value that is typed key by key for a mask that takes nothing else.
	mostKeyed = 64
	mostSteps = 2000
)

// reach checks that a field can take keys, and gives it the focus if it is not
// read-only. After the first field of a call it may lie under an earlier one's
// suggestions, as it would for a person who tabs on.
func (a *action) reach(ctx context.Context, f *filling) (fieldState, error) {
	mayBeCovered := a.sent
	if entered := f.entered; entered != nil {
		f.entered = nil
		a.readyFor(ctx, f.doc)
		return entered.wait(ctx)
	}
	if f.doc.parent != nil && !mayBeCovered {
		if _, err := f.aim(ctx, "keys"); err != nil {
			return fieldState{}, err
		}
	}
	a.readyFor(ctx, f.doc)
	entered := queue[fieldState](f.doc, "enter", f.id, mayBeCovered)
	f.expectText()
	if _, err := a.touch(ctx, f.doc); err != nil {
		return fieldState{}, err
	}
	state, err := entered.wait(ctx)
	a.sent = mayBeCovered || err == nil
	return state, err
}

func (a *action) setText(ctx context.Context, f *filling) error {
	before, err := a.reach(ctx, f)
	if err != nil {
		return err
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(f.value())
	if before.ReadOnly {
		return a.setDate(ctx, f, before)
	}
	if !before.Multiline && strings.Contains(strings.TrimSpace(text), "\n") {
		return fault.New(fault.InvalidInput, "that field holds one line, and the value has several", "Give it one line.")
	}
	if !before.Multiline {
		text = strings.Trim(text, "\n")
	}
	f.check = func(ctx context.Context) (string, error) { return f.checkText(ctx, text, before) }
	if before.Value == text {
		return f.doc.do(ctx, "deselect")
	}
	mayLeave := !before.Focused || f.movedTo
	if f.mayMoveOn() && text != "" && !before.Multiline {
		return a.insertAndMoveOn(ctx, f, text, mayLeave)
	}
	if err := a.overwrite(ctx, f.element, before, text, f.target.Search); err != nil {
		return err
	}
	if f.target.Search {
		a.pace.debounce = debounceWait
		return nil
	}
	// Moving on to the next field commits this one, so nothing waits for its state yet.
	f.typed = &typed{text, mayLeave, queue[fieldState](f.doc, "inspect", f.id)}
	return nil
}

// typed is text that has been put into a field.
type typed struct {
	text string
	// A field that had the focus already may be an inline editor, which leaving would close.
	mayLeave bool
	after    question[fieldState]
}

// finishText types into the fields that refused their text, and commits the field that has the focus.
func (a *action) finishText(ctx context.Context, fields []*filling) error {
	var commits []question[any]
	for i, f := range fields {
		if f.typed == nil {
			continue
		}
		after, err := f.typed.after.wait(ctx)
		refused := err == nil && isRefused(f.typed.text, after)
		if refused {
			err = a.keyIn(ctx, f, after)
		}
		if err == nil && f.typed.mayLeave && (refused || i == len(fields)-1 || fields[i+1].err != nil || fields[i+1].kind == "toggle") {
			commits = append(commits, queue[any](f.doc, "commit", f.id))
		}
		if err != nil && !concernsOneField(err) {
			return err
		}
	}
	for _, commit := range commits {
		if _, err := commit.wait(ctx); err != nil && !concernsOneField(err) {
			return err
		}
	}
	return nil
}

func ignoreGone(err error) error {
	if fault.Is(err, fault.StaleRef) {
		return nil
	}
	return err
}

// replaceText puts text in place of all that a field holds, as a paste would.
// With lastKey its last character is a key, which is what suggestions listen for.
func (a *action) replaceText(ctx context.Context, e *element, state fieldState, text string, lastKey bool) error {
	if err := e.doc.do(ctx, "takeFocus", e.id, "all"); err != nil {
		return err
	}
	return a.overwrite(ctx, e, state, text, lastKey)
}

// Some widgets read their field only when a key comes up, as one does after a paste.
var endOfPaste = input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyUp, Key: "Control", Code: "ControlLeft", WindowsVirtualKeyCode: 17}

// overwrite is replaceText for a field that has the focus, with its text selected.
func (a *action) overwrite(ctx context.Context, e *element, state fieldState, text string, lastKey bool) error {
	bound, err := a.touch(ctx, e.doc)
	if err != nil {
		return err
	}
	// An editor keeps a selection of its own, and may draw only some of its lines.
	if state.Multiline && state.Value != "" {
		if err := a.strike(ctx, e.doc, characterKey('a').with(primary())); err != nil {
			return err
		}
	}
	if text == "" {
		return a.strike(ctx, e.doc, special("Backspace"))
	}
	last, size := utf8.DecodeLastRuneInString(text)
	if lastKey = lastKey && (unicode.IsLetter(last) || unicode.IsDigit(last)); lastKey {
		text = text[:len(text)-size]
	}
	var replies []cdp.Reply[proto.Empty]
	if text != "" {
		replies = append(replies, cdp.Send(bound, e.doc.session, input.InsertText, input.InsertTextParams{Text: text}))
	}
	if lastKey {
		if err := a.strike(ctx, e.doc, characterKey(last)); err != nil {
			return err
		}
	} else if e.doc.hearsKeyUp {
		replies = append(replies, cdp.Send(bound, e.doc.session, input.DispatchKeyEvent, endOfPaste))
	}
	return delivered(ctx, a, replies...)
}

// isRefused reports whether a field that lost a short value may be a mask that listens only to keys.
func isRefused(text string, after fieldState) bool {
	fits := len(text) <= mostKeyed && (after.Limit <= 0 || len(text) <= after.Limit)
	return fits && after.Focused && !after.Multiline && compare(text, after.Value) == different
}

func (a *action) keyIn(ctx context.Context, f *filling, after fieldState) error {
	if err := a.replaceText(ctx, f.element, after, "", false); err != nil {
		return err
	}
	for _, r := range f.typed.text {
		if unicode.IsControl(r) || !a.page.hasFocus(ctx, f.element) {
			break
		}
		if err := a.strike(ctx, f.doc, characterKey(r)); err != nil {
			return err
		}
	}
	return nil
}

func (f *filling) checkText(ctx context.Context, wanted string, before fieldState) (string, error) {
	after, err := f.last.wait(ctx)
	if err != nil {
		return "", err
	}
	switch result := compare(wanted, after.Value); {
	case result == same:
		return "", nil
	case result == reformatted && (before.Value == "" || after.Value != before.Value+wanted):
		return "is now " + after.quoted(), nil
	case after.Partial && strings.Contains(letters(wanted), letters(after.Value[len(after.Value)*3/4:])):
		return "draws only some of its lines, and those match", nil
	}
	return "", mismatch(after.quoted())
}

func (a *action) setNative(ctx context.Context, f *filling) error {
	state, err := a.reach(ctx, f)
	if err != nil {
		return err
	}
	if state.ReadOnly {
		return errReadOnly
	}
	wanted, err := ask[string](ctx, f.doc, "setNative", f.id, strings.TrimSpace(f.value()))
	f.check = f.holds(wanted)
	return err
}

// holds returns a check that the field has exactly this value.
func (f *filling) holds(wanted string) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		after, err := f.last.wait(ctx)
		if err == nil && after.Value != wanted {
			err = mismatch(after.quoted())
		}
		return "", err
	}
}

func (a *action) setToggle(ctx context.Context, f *filling) error {
	word := strings.ToLower(f.value())
	isRadio := f.target.Role == "radio"
	on := slices.Contains([]string{"true", "yes", "on", "checked", "1"}, word)
	off := slices.Contains([]string{"false", "no", "off", "unchecked", "0", ""}, word)
	if isRadio && word != "true" && word != "false" {
		// "No" on any button of a group means the button labelled so.
		if err := a.setList(ctx, f); !fault.Is(err, fault.NoSuchOption) || (!on && !off) {
			return err
		}
	}
	if !on && !off && !strings.EqualFold(word, f.target.Name) {
		return fault.New(fault.InvalidInput, "that control is on or off", "Give true or false.")
	}
	wanted := strconv.FormatBool(!off)
	f.check = f.isChecked(wanted)
	// A box that is partly on may take two clicks to reach either state.
	for {
		// In a frame the point has yet to be found in the frames around it.
		state, err := ask[struct {
			Checked  string `json:"checked"`
			ReadOnly bool   `json:"readOnly"`
			At       *point `json:"at"`
		}](ctx, f.doc, "readyToggle", f.id, wanted, f.doc.parent == nil && (!isRadio || !off))
		switch {
		case err != nil || state.Checked == wanted:
			return err
		case state.ReadOnly:
			return errReadOnly
		case isRadio && off:
			return fault.New(fault.InvalidInput, "a radio button cannot be turned off", "Set another button of its group to true.")
		}
		a.pressExpected = state.At != nil
		if err := a.press(ctx, f.element, Mouse{}, state.At); err != nil || state.Checked != "mixed" {
			a.pace.patience = timerWait
			return err
		}
		if again, err := f.inspect(ctx); err != nil || again.Checked == "mixed" {
			return err
		}
	}
}

func (f *filling) isChecked(wanted string) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		after, err := f.last.wait(ctx)
		if err == nil && after.Checked != wanted {
			err = mismatch(after.Checked)
		}
		return "", err
	}
}

// setStepped moves an ARIA slider or spin button with its arrow keys.
func (a *action) setStepped(ctx context.Context, f *filling) error {
	wanted, err := strconv.ParseFloat(strings.TrimSpace(f.value()), 64)
	if err != nil || math.IsNaN(wanted) || math.IsInf(wanted, 0) {
		return fault.New(fault.InvalidInput, "that control takes a number", "Give one.")
	}
	state, err := a.reach(ctx, f)
	if err != nil {
		return err
	}
	if state.ReadOnly {
		return errReadOnly
	}
	arrows := [][2]string{{"ArrowDown", "ArrowUp"}, {"ArrowLeft", "ArrowRight"}}
	now, _ := strconv.ParseFloat(state.Value, 64)
	for presses, step := 0, 0.0; presses < mostSteps && len(arrows) > 0 && math.Abs(wanted-now) > step/2; presses++ {
		arrow := arrows[0][0]
		if wanted > now {
			arrow = arrows[0][1]
		}
		if err := a.strike(ctx, f.doc, special(arrow)); err != nil {
			return err
		}
		if state, err = ask[fieldState](ctx, f.doc, "inspectChange", f.id, state.Value); err != nil {
			return err
		}
		next, _ := strconv.ParseFloat(state.Value, 64)
		if next == now {
			arrows = arrows[1:]
		}
		step, now = math.Abs(next-now), next
	}
	f.check = func(ctx context.Context) (string, error) {
		after, err := f.inspect(ctx)
		if got, _ := strconv.ParseFloat(after.Value, 64); err == nil && math.Abs(got-wanted) > 1e-9 {
			err = mismatch(after.quoted())
		}
		return "", err
	}
	return nil
}

// setCell edits a grid's cell in the editor that a double click opens.
func (a *action) setCell(ctx context.Context, f *filling) error {
	if err := a.press(ctx, f.element, Mouse{Count: 2}, nil); err != nil {
		return err
	}
	if err := a.settle(ctx, pace{patience: timerWait}); err != nil {
		return err
	}
	editor, _, err := a.page.focus(ctx)
	if err != nil {
		return err
	}
	state, err := editor.inspect(ctx)
	if err != nil || !state.TakesText || state.ReadOnly || editor.doc != f.doc {
		return cmp.Or[error](err, fault.New(fault.NotEditable, "that cell opens no editor", "Fill a field in it, or click it and type."))
	}
	if err := a.replaceText(ctx, editor, state, f.value(), false); err != nil {
		return err
	}
	f.check = func(ctx context.Context) (string, error) { return f.checkText(ctx, f.value(), fieldState{}) }
	_, err = a.pressKey(ctx, special("Enter"))
	return err
}
