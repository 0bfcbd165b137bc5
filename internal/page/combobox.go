package page

import (
	"context"
	"slices"
	"strings"
	"time"

	"tabrein/internal/fault"
	"tabrein/internal/outline"
)

const (
	optionsWait = 1200 * time.Millisecond
	mostScrolls = 400
	mostChips   = 50
)

// setClickable takes an element with no role for a dropdown, unless the value
// is meant for a switch: a click would flip that, whichever way it stands.
func (a *action) setClickable(ctx context.Context, f *filling) error {
	if f.value() == "true" || f.value() == "false" {
		return fault.New(fault.NotEditable, "that element does not say whether it is on or off", "Take a screenshot of it, and click it if need be.")
	}
	return a.setCombobox(ctx, f)
}

// setCombobox opens a dropdown and clicks its options, as a person would.
func (a *action) setCombobox(ctx context.Context, f *filling) error {
	state, err := f.inspect(ctx)
	if err != nil {
		return err
	}
	isSearch, err := ask[bool](ctx, f.doc, "beginChoice", f.id)
	switch {
	case err != nil:
		return err
	case isSearch:
		// Its options are suggestions, and choosing one would start the search.
		return a.setText(ctx, f)
	case state.TakesText && isDate(f.value()) && !state.ReadOnly:
		if hasList, err := ask[bool](ctx, f.doc, "opensList", f.id); err != nil || !hasList {
			return a.setText(ctx, f)
		}
	}
	wanted := slices.DeleteFunc(slices.Clone(f.Values), func(v string) bool { return v == "" })
	if (f.IsList || len(wanted) == 0) && state.TakesText && !state.ReadOnly {
		if err := a.clearChips(ctx, f, state); err != nil {
			return err
		}
	}
	before, err := ask[string](ctx, f.doc, "shownChoice", f.id)
	if err != nil {
		return err
	}
	var labels []string
	var offered []option
	multiple := f.IsList
	for _, value := range wanted {
		label, m, err := a.pick(ctx, f, value)
		if err == errCalendar { //nolint:errorlint // never wrapped
			return a.pickDay(ctx, f, state)
		}
		if err != nil {
			return a.abandon(ctx, f, state, err)
		}
		labels, offered, multiple = append(labels, label), m.Options, multiple || m.Multiple
	}
	if multiple && (!state.TakesText || state.ReadOnly) {
		if err := a.unpickOthers(ctx, f, labels); err != nil {
			return err
		}
	}
	wasOpen, err := a.closeMenu(ctx, f)
	f.check = func(ctx context.Context) (string, error) {
		return f.checkChoice(ctx, labels, offered, before, wasOpen && !multiple)
	}
	return ignoreGone(err)
}

func (f *filling) checkChoice(ctx context.Context, labels []string, offered []option, before string, stayedOpen bool) (string, error) {
	shown, err := ask[string](ctx, f.doc, "shownChoice", f.id)
	if err != nil {
		return "", err
	}
	quoted := outline.Quote(outline.Clip(shown, 300))
	missing := slices.ContainsFunc(labels, func(label string) bool { return !strings.Contains(letters(shown), letters(label)) })
	isAnother := slices.ContainsFunc(offered, func(o option) bool { return o.Label == shown })
	switch state, _ := f.inspect(ctx); {
	case len(labels) == 0 && state.Value != "" && shown == before, missing && (shown == before || shown == "" || isAnother):
		return "", mismatch(quoted)
	case missing, len(labels) == 0 && shown != "":
		// Some widgets show a short form of the option, or a count.
		return "shows " + quoted, nil
	case stayedOpen && state.TakesText && !state.ReadOnly && state.Value == f.value():
		return "holds the text as typed, but its list stayed open after the click, so the page may not have taken it as a choice", nil
	case !strings.EqualFold(strings.Join(labels, ", "), f.value()):
		return "chose " + outline.Quote(strings.Join(labels, ", ")), nil
	}
	return "", nil
}

// clearChips empties a field whose earlier choices Backspace removes one by one.
func (a *action) clearChips(ctx context.Context, f *filling, state fieldState) error {
	if _, err := a.reach(ctx, f); err != nil {
		return err
	}
	for range mostChips {
		before, err := ask[string](ctx, f.doc, "shownChoice", f.id)
		if err != nil {
			return err
		}
		if err := a.replaceText(ctx, f.element, state, "", false); err != nil {
			return err
		}
		if err := a.settle(ctx, pace{}); err != nil {
			return err
		}
		if after, err := ask[string](ctx, f.doc, "shownChoice", f.id); err != nil || after == before {
			return err
		}
	}
	return nil
}

// options reads the open menu. If it is not yet good, the page gets time to debounce or load.
func (a *action) options(ctx context.Context, f *filling, good func(menu) bool) (m menu, err error) {
	for _, wait := range []time.Duration{0, optionsWait} {
		if err := a.settle(ctx, pace{debounce: wait}); err != nil {
			return m, err
		}
		if m, err = ask[menu](ctx, f.doc, "popupOptions", f.id); err != nil || good(m) {
			break
		}
	}
	return m, err
}

func (a *action) openMenu(ctx context.Context, f *filling) (menu, error) {
	m, err := ask[menu](ctx, f.doc, "popupOptions", f.id)
	if err != nil || len(m.Options) > 0 {
		return m, err
	}
	if err := a.press(ctx, f.element, Mouse{}, nil); err != nil {
		return m, err
	}
	m, err = a.options(ctx, f, func(m menu) bool { return len(m.Options) > 0 || m.Input != 0 })
	if err != nil || len(m.Options) > 0 || m.Input != 0 {
		return m, err
	}
	if err := a.strike(ctx, f.doc, special("ArrowDown")); err != nil {
		return m, err
	}
	return a.options(ctx, f, func(m menu) bool { return len(m.Options) > 0 })
}

// pick chooses one option and returns its label.
func (a *action) pick(ctx context.Context, f *filling, wanted string) (string, menu, error) {
	m, err := a.openMenu(ctx, f)
	if err != nil {
		return "", m, err
	}
	if isDate(wanted) && !hasExact(m, wanted) {
		if step, err := ask[calendarStep](ctx, f.doc, "calendarStep", wanted); err == nil && step.ID != 0 {
			return "", m, errCalendar
		}
	}
	seen := m.Options
	if !hasExact(m, wanted) && m.Input != 0 {
		if m, err = a.filter(ctx, f, m.Input, wanted); err != nil {
			return "", m, err
		}
	}
	candidates := m.Options
	if !hasExact(m, wanted) && m.Scroller != 0 {
		if m, candidates, err = a.browse(ctx, f, "popupOptions", m, wanted); err != nil {
			return "", m, err
		}
	}
	if found, _ := match(candidates, wanted); len(found) == 0 {
		return "", m, noOption("no option matches that value", nearest(slices.Concat(candidates, seen), wanted))
	}
	o, err := choose(candidates, wanted)
	if err != nil {
		return "", m, err
	}
	if !slices.Contains(m.Options, o) && m.Scroller != 0 {
		if m, _, err = a.browse(ctx, f, "popupOptions", m, o.Label); err != nil {
			return "", m, err
		}
	}
	return o.Label, m, a.clickOption(ctx, f, o.Label, true)
}

// clickOption finds an option by its label at the last moment, since menus redraw as results come in.
func (a *action) clickOption(ctx context.Context, f *filling, label string, on bool) (err error) {
	for range pressAttempts {
		var m menu
		if m, err = ask[menu](ctx, f.doc, "popupOptions", f.id); err != nil {
			return err
		}
		at := slices.IndexFunc(m.Options, func(o option) bool { return o.Label == label && !o.Disabled })
		if at < 0 {
			return noOption("the option went away before it could be chosen", nearest(m.Options, label))
		}
		if m.Options[at].Selected == on && m.Multiple {
			return nil
		}
		if err = a.click(ctx, f.beside(m.Options[at].ID), Mouse{}); err == nil {
			return a.settle(ctx, pace{patience: timerWait})
		}
		if !fault.Is(err, fault.StaleRef) {
			break
		}
	}
	return err
}

func hasExact(m menu, wanted string) bool {
	_, exact := match(m.Options, wanted)
	return exact
}

// filter types the value into a menu's search field, and then less of it, until options come.
func (a *action) filter(ctx context.Context, f *filling, id int, wanted string) (m menu, err error) {
	field := f.beside(id)
	first := strings.FieldsFunc(wanted+" x", func(r rune) bool { return strings.ContainsRune(" ,(", r) })[0]
	start := []rune(first)
	for _, query := range slices.Compact([]string{wanted, first, string(start[:min(len(start), 3)])}) {
		state, err := field.inspect(ctx)
		if err != nil {
			return m, err
		}
		if err := a.replaceText(ctx, field, state, query, true); err != nil {
			return m, err
		}
		if m, err = a.options(ctx, f, func(m menu) bool { return hasExact(m, wanted) }); err != nil {
			return m, err
		}
		if found, _ := match(m.Options, wanted); len(found) > 0 {
			break
		}
	}
	return m, nil
}

// browse scrolls a list that draws only some of its options until wanted is
// among them. It returns the options on show then, and all that it has seen.
func (a *action) browse(ctx context.Context, f *filling, reader string, m menu, wanted string) (_ menu, all []option, err error) {
	box := f.beside(m.Scroller)
	seen := map[string]bool{}
	for turn := 0; turn < mostScrolls && !hasExact(m, wanted); turn++ {
		moved, err := ask[bool](ctx, f.doc, "turnPage", box.id, turn == 0)
		if err == nil && !moved {
			// The end of a list may load more of it.
			if err = a.settle(ctx, pace{}); err == nil {
				moved, err = ask[bool](ctx, f.doc, "turnPage", box.id, false)
			}
		}
		if err == nil {
			m, err = ask[menu](ctx, f.doc, reader, f.id)
		}
		if err != nil {
			return m, nil, err
		}
		for _, o := range m.Options {
			if !seen[o.Label] {
				seen[o.Label], all = true, append(all, o)
			}
		}
		if !moved {
			return m, all, nil
		}
	}
	return m, m.Options, nil
}

func (a *action) unpickOthers(ctx context.Context, f *filling, keep []string) error {
	for range mostChips {
		m, err := a.openMenu(ctx, f)
		at := slices.IndexFunc(m.Options, func(o option) bool { return o.Selected && !slices.Contains(keep, o.Label) })
		if err != nil || at < 0 {
			return err
		}
		if err := a.clickOption(ctx, f, m.Options[at].Label, false); err != nil {
			return err
		}
	}
	return fault.New(fault.ValueMismatch, "the other choices could not be taken off", "Click each one's remove button.")
}

func (a *action) closeMenu(ctx context.Context, f *filling) (wasOpen bool, err error) {
	if wasOpen, err = ask[bool](ctx, f.doc, "isOpen", f.id); err != nil || !wasOpen {
		return false, err
	}
	// Escape would close a native dialog around the field as well.
	if inDialog, _ := ask[bool](ctx, f.doc, "isInNativeDialog", f.id); inDialog {
		err = f.doc.do(ctx, "dropFocus")
	} else {
		err = a.strike(ctx, f.doc, special("Escape"))
	}
	if err != nil {
		return true, err
	}
	return true, a.settle(ctx, pace{})
}

// abandon puts a field's text back as it was after a choice that failed with why.
func (a *action) abandon(ctx context.Context, f *filling, before fieldState, why error) error {
	if !fault.Is(why, fault.NoSuchOption) {
		return why
	}
	if now, err := f.inspect(ctx); err == nil && now.TakesText && now.Value != before.Value {
		if err := a.replaceText(ctx, f.element, now, before.Value, false); err != nil {
			return err
		}
	}
	if _, err := a.closeMenu(ctx, f); ignoreGone(err) != nil {
		return err
	}
	return why
}
