package page

import (
	"context"

	"github.com/chromedp/cdproto/input"

	"tabrein/internal/cdp"
)

// mayMoveOn reports whether the field needs no key after its text, and another text field follows.
func (f *filling) mayMoveOn() bool {
	return f.next != nil && f.kind == "text" && !f.target.Search && !f.doc.hearsKeyUp
}

// expectText follows the call that enters the field.
func (f *filling) expectText() {
	if f.mayMoveOn() {
		queue[any](f.doc, "expectText")
	}
}

// insertAndMoveOn sends text together with the calls that read it back and enter the next field.
// If the scripts do not see the text land, they leave the focus where it is.
func (a *action) insertAndMoveOn(ctx context.Context, f *filling, text string, mayLeave bool) error {
	bound, err := a.touch(ctx, f.doc)
	if err != nil {
		return err
	}
	inserted := cdp.Send(bound, f.doc.session, input.InsertText, input.InsertTextParams{Text: text})
	landed := queue[bool](f.doc, "textLanded")
	after := queue[fieldState](f.doc, "inspect", f.id)
	entered := queue[fieldState](f.doc, "enterIfLanded", f.next.id)
	f.next.expectText()
	f.doc.flush(ctx)
	if err := delivered(ctx, a, inserted); err != nil {
		return err
	}
	f.typed = &typed{text, mayLeave, after}
	waited, err := a.page.arrived(ctx)
	if err != nil {
		return err
	}
	// A failure of these calls is the next field's to report.
	moved, err := landed.wait(ctx)
	if f.next.movedTo = moved || err != nil; !f.next.movedTo {
		f.typed.after = queue[fieldState](f.doc, "inspect", f.id)
	} else if !waited {
		f.next.entered = &entered
	}
	return nil
}
