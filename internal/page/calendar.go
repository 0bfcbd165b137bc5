package page

import (
	"context"
	"errors"
	"strings"
	"time"

	"tabrein/internal/fault"
)

// mostTurns is a hundred years of months.
const mostTurns = 1200

// errCalendar says that what a field opened is a calendar, not a list.
var errCalendar = errors.New("the field opened a calendar")

// A calendarStep is the next thing to do in an open calendar.
type calendarStep struct {
	ID   int    `json:"id"` // 0 if there is no calendar
	Kind string `json:"kind"`
	View string `json:"view"` // the month on show
}

func isDate(value string) bool {
	_, err := time.Parse(time.DateOnly, strings.TrimSpace(value))
	return err == nil
}

// setDate sets a read-only field through the calendar that it opens, if it has one.
func (a *action) setDate(ctx context.Context, f *filling, before fieldState) error {
	if !isDate(f.value()) {
		return fault.New(errReadOnly.Code, errReadOnly.Cause, "If it opens a calendar, give a date like 2027-03-04; else look for the control that changes it.")
	}
	if err := f.doc.do(ctx, "beginChoice", f.id); err != nil {
		return err
	}
	if err := a.press(ctx, f.element, Mouse{}, nil); err != nil {
		return err
	}
	if err := a.settle(ctx, pace{patience: timerWait}); err != nil {
		return err
	}
	return a.pickDay(ctx, f, before)
}

func (a *action) pickDay(ctx context.Context, f *filling, before fieldState) error {
	date := strings.TrimSpace(f.value())
	var last calendarStep
	for range mostTurns {
		step, err := ask[calendarStep](ctx, f.doc, "calendarStep", date)
		switch {
		case err != nil:
			return err
		case step.ID == 0 && step.View == "":
			return errReadOnly
		case step.ID == 0 || step == last:
			return fault.New(fault.NoSuchOption, "the calendar does not offer that day", "Take a snapshot to see which it does.")
		}
		e := f.beside(step.ID)
		if last = step; step.Kind == "year" {
			err = a.replaceText(ctx, e, fieldState{}, date[:4], true)
		} else {
			err = a.click(ctx, e, Mouse{})
		}
		if err == nil {
			err = a.settle(ctx, pace{})
		}
		if err != nil {
			return err
		}
		if step.Kind == "day" {
			break
		}
	}
	f.check = func(ctx context.Context) (string, error) {
		after, err := f.inspect(ctx)
		if err != nil || after.Value == date {
			return "", err
		}
		if after.Value == "" || (after.Value == before.Value && !strings.Contains(after.Value, strings.TrimPrefix(date[8:], "0"))) {
			return "", mismatch(after.quoted())
		}
		return "is now " + after.quoted(), nil
	}
	return nil
}
