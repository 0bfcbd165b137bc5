package page

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/dom"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"tabrein/internal/cdp"
	"tabrein/internal/fault"
)

// chooserWait is how long after a click a page may take to open its file chooser.
const chooserWait = 1500 * time.Millisecond

// catchChoosers keeps the system's file dialog off the person's screen for as
// long as the action lasts. At other times they may want it themselves.
func (a *action) catchChoosers(ctx context.Context, s cdp.Session) {
	if len(a.catching) == 0 {
		a.page.update(func() { a.page.chooser = nil })
	}
	if !slices.Contains(a.catching, s) {
		a.catching = append(a.catching, s)
		cdp.Send(ctx, s, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: true})
	}
}

func (a *action) freeChoosers() {
	for _, s := range a.catching {
		cdp.Send(context.Background(), s, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{})
	}
}

// noteChooser tells of a chooser that the action opened and had no files for.
func (a *action) noteChooser() {
	if len(a.catching) > 0 && a.page.now().chooser != nil {
		a.notes = append(a.notes, "that opens a file chooser: use upload with the same ref")
	}
}

var errPicker = fault.New(fault.NotEditable, "the page opened a kind of file chooser that only a person can use",
	"Upload to a drop zone if there is one, or ask the person to pick the file.")

// takeChooser waits for a chooser, and shows its input to d's scripts.
func (a *action) takeChooser(ctx context.Context, d *document) (opened bool, err error) {
	p := a.page
	var chooser *cdppage.EventFileChooserOpened
	p.await(ctx, chooserWait, func() bool {
		chooser, p.chooser = p.chooser, nil
		return chooser != nil || p.navigating || p.loads != a.loads
	})
	if chooser == nil {
		return false, context.Cause(ctx)
	}
	if chooser.BackendNodeID == 0 { // showOpenFilePicker has no input
		return true, errPicker
	}
	defer d.release(ctx)
	input, err := command(ctx, p, d.session, dom.ResolveNode,
		dom.ResolveNodeParams{BackendNodeID: chooser.BackendNodeID, ExecutionContextID: d.world, ObjectGroup: scratch})
	if err != nil {
		return true, orGone(err)
	}
	if input.Object.ObjectID == "" { // it is in a frame of another origin, which the guard did not agree to
		return true, errPicker
	}
	_, err = d.evaluate(ctx, frozenAfter, runtime.CallFunctionOnParams{
		FunctionDeclaration: "function (input) { this.chooserOpened(input) }",
		ObjectID:            d.scripts,
		Arguments:           []*runtime.CallArgument{{ObjectID: input.Object.ObjectID}},
	})
	return true, err
}
