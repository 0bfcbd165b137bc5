package page

import (
	"context"
	"fmt"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/tracing"

	"tabrein/internal/cdp"
	"tabrein/internal/fault"
)

// StartTrace begins a performance trace, which goes on across navigations.
func (p *Page) StartTrace(ctx context.Context, consent Consent) error {
	_, err := p.revealing(ctx, consent, func(ctx context.Context, _ *document) ([]string, error) {
		if p.tracing {
			return nil, fault.New(fault.InvalidInput, "this tab is being traced already", "Stop that trace first.")
		}
		_, err := command(ctx, p, p.tab, tracing.Start, tracing.StartParams{
			TransferMode: tracing.StartTransferModeReturnAsStream,
			TraceConfig: &tracing.TraceConfig{TraceBufferSizeInKb: 8 << 10, ExcludedCategories: []string{"*"}, IncludedCategories: []string{
				"devtools.timeline", "disabled-by-default-devtools.timeline", "loading", "blink.user_timing", "v8.execute",
			}},
		})
		p.tracing = err == nil
		return nil, err
	})
	return err
}

// StopTrace ends the trace and returns it as JSON.
func (p *Page) StopTrace(ctx context.Context, consent Consent) (data []byte, err error) {
	if !p.tracing {
		return nil, fault.New(fault.InvalidInput, "this tab is not being traced", "Start a trace first.")
	}
	_, err = p.revealing(ctx, consent, func(ctx context.Context, _ *document) ([]string, error) {
		var done tracing.EventTracingComplete
		defer p.listen(func(_ string, params []byte) { _ = cdp.Decode(params, &done) }, tracing.TracingComplete.Method)()
		p.tracing = false
		if _, err := command(ctx, p, p.tab, tracing.End, proto.Empty{}); err != nil {
			return nil, err
		}
		if !p.await(ctx, captureEndsIn, func() bool { return done.Stream != "" }) {
			return nil, fault.New(fault.Timeout, "Chrome did not deliver the trace", "Start another.")
		}
		data, err = p.drain(ctx, done.Stream)
		return nil, err
	})
	return data, err
}

// Vitals returns the current document's Web Vitals in one line.
func (p *Page) Vitals(ctx context.Context) (string, error) {
	lines, err := p.revealing(ctx, nil, func(ctx context.Context, d *document) (lines []string, err error) {
		measured, err := ask[map[string]*float64](ctx, d, "vitals")
		for _, name := range []string{"TTFB", "FCP", "LCP", "INP", "CLS"} {
			switch value := measured[name]; {
			case value == nil:
				lines = append(lines, name+" not measured")
			case name == "CLS":
				lines = append(lines, fmt.Sprintf("CLS %.3f", *value))
			default:
				lines = append(lines, fmt.Sprintf("%s %.0f ms", name, *value))
			}
		}
		return lines, err
	})
	return strings.Join(lines, ", "), err
}
