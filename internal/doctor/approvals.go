package doctor

import (
	"context"
	"slices"

	"tabrein/internal/broker/client"
	"tabrein/internal/browser"
)

// NowhereToAsk is for a broker with neither a panel nor a terminal.
const NowhereToAsk = "There is nowhere to ask you yet, so whatever needs approval is denied: in normal mode, that includes a submit. " +
	"Load the extension for its panel, or run `tabrein stop` and then `tabrein serve` in a terminal."

func (e *examination) checkApprovals(context.Context) []Result {
	const name = "approvals"
	switch {
	case e.status == nil || e.noBrowser:
		return nil
	case slices.ContainsFunc(e.status.Browsers, func(b client.BrowserStatus) bool { return b.Kind == string(browser.Extension) }):
		return passed(name, "asked in the extension's panel")
	case e.status.Terminal:
		return passed(name, "asked in the terminal of `tabrein serve`")
	}
	return unused(name, NowhereToAsk)
}
