package page

import (
	"context"
	"slices"
	"strings"

	"tabrein/internal/fault"
	"tabrein/internal/outline"
)

// A menu is the options that a field offers now.
type menu struct {
	Options  []option `json:"options"`
	Multiple bool     `json:"multiple"`
	Scroller int      `json:"scroller"` // the id of the box that scrolls them, or 0
	Input    int      `json:"input"`    // the id of the field that filters them, or 0
}

// choose returns the one option that wanted names.
func choose(options []option, wanted string) (option, error) {
	found, exact := match(options, wanted)
	if enabled := slices.DeleteFunc(slices.Clone(found), func(o option) bool { return o.Disabled }); len(enabled) > 0 {
		found = enabled
	}
	// Lists repeat their commonest choices at the top.
	twins := exact && !slices.ContainsFunc(found, func(o option) bool { return o.Value != found[0].Value || o.Value == "" })
	switch {
	case len(found) == 0:
		return option{}, noOption("no option matches that value", nearest(options, wanted))
	case len(found) > 1 && !twins:
		return option{}, noOption("several options match that value", nearest(found, wanted))
	case found[0].Disabled:
		return option{}, fault.New(fault.Disabled, "that option is disabled", "Choose another.")
	}
	return found[0], nil
}

func noOption(cause string, labels []string) error {
	if len(labels) == 0 {
		return fault.New(fault.NoSuchOption, cause+", and the field offers none", "Try a shorter value, or use type if the field takes free text.")
	}
	for i, label := range labels {
		labels[i] = outline.Quote(label)
	}
	return fault.New(fault.NoSuchOption, cause, "Give one of the nearest in full, or use type if the field takes free text.").Showing("nearest: " + strings.Join(labels, ", "))
}

// chooseAll returns the options that a field's values name, and a surprise if any is not as it was given.
func (f *filling) chooseAll(m menu) (chosen []option, surprise string, err error) {
	if len(f.Values) != 1 && !m.Multiple {
		return nil, "", errOneValue
	}
	for _, wanted := range f.Values {
		o, err := choose(m.Options, wanted)
		if err != nil {
			return nil, "", err
		}
		if chosen = append(chosen, o); !strings.EqualFold(o.Label, wanted) {
			surprise = strings.TrimSpace(surprise + " chose " + outline.Quote(o.Label))
		}
	}
	return chosen, surprise, nil
}

func (a *action) setSelect(ctx context.Context, f *filling) error {
	options := queue[menu](f.doc, "selectOptions", f.id)
	if _, err := a.reach(ctx, f); err != nil {
		return err
	}
	m, err := options.wait(ctx)
	if err != nil {
		return err
	}
	chosen, surprise, err := f.chooseAll(m)
	if err != nil {
		return err
	}
	slices.SortFunc(chosen, func(a, b option) int { return a.ID - b.ID })
	indexes, labels := []int{}, []string{}
	for _, o := range slices.Compact(chosen) {
		indexes, labels = append(indexes, o.ID), append(labels, o.Label)
	}
	f.check = func(ctx context.Context) (string, error) {
		_, err := f.holds(strings.Join(labels, ", "))(ctx)
		return surprise, err
	}
	return f.doc.do(ctx, "setSelect", f.id, indexes)
}

// setList clicks among options that are always on show.
func (a *action) setList(ctx context.Context, f *filling) error {
	m, err := ask[menu](ctx, f.doc, "listOptions", f.id)
	if err != nil {
		return err
	}
	if m.Scroller != 0 && len(f.Values) == 1 {
		if m, _, err = a.browse(ctx, f, "listOptions", m, f.value()); err != nil {
			return err
		}
	}
	chosen, surprise, err := f.chooseAll(m)
	if err != nil {
		return err
	}
	for _, o := range m.Options {
		if wanted := slices.Contains(chosen, o); wanted != o.Selected && (wanted || m.Multiple) {
			if err := a.click(ctx, f.beside(o.ID), Mouse{}); err != nil {
				return err
			}
		}
	}
	f.check = func(ctx context.Context) (string, error) {
		after, err := ask[menu](ctx, f.doc, "listOptions", f.id)
		var on []string
		for _, o := range after.Options {
			if o.Selected {
				on = append(on, o.Label)
			}
		}
		if err == nil && (len(on) != len(chosen) || slices.ContainsFunc(chosen, func(o option) bool { return !slices.Contains(on, o.Label) })) {
			err = mismatch(outline.Quote(strings.Join(on, ", ")))
		}
		return surprise, err
	}
	return nil
}
