package page

import (
	"context"
	"errors"

	proto "github.com/chromedp/cdproto/cdp"

	"tabrein/internal/cdp"
	"tabrein/internal/fault"
	"tabrein/internal/outline"
)

// An Emulation is what to make a tab believe. Nil and empty fields stay as they are.
type Emulation struct {
	Reset       bool // undo all earlier ones first
	Screen      *Screen
	ColorScheme string
	Locale      string
	Timezone    string
	Place       *[2]float64 // latitude and longitude
	Offline     *bool
}

// A Screen is a viewport, and the device that has it.
type Screen struct {
	Width, Height int
	Ratio         float64
	Mobile        bool
	UserAgent     string // "" keeps Chrome's
}

type setting struct {
	method string
	params map[string]any
}

// settings are written out, since an override is undone by sending the zero that cdproto would leave out.
func (e Emulation) settings(userAgent string) (all []setting) {
	add := func(method string, params map[string]any) { all = append(all, setting{method, params}) }
	offline := func(on bool) {
		add("Network.emulateNetworkConditions", map[string]any{"offline": on, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1})
	}
	if e.Reset {
		add("Emulation.clearDeviceMetricsOverride", nil)
		add("Emulation.setTouchEmulationEnabled", map[string]any{"enabled": false})
		add("Emulation.setUserAgentOverride", map[string]any{"userAgent": ""})
		add("Emulation.setEmulatedMedia", nil)
		add("Emulation.setLocaleOverride", nil)
		add("Emulation.setTimezoneOverride", map[string]any{"timezoneId": ""})
		add("Emulation.clearGeolocationOverride", nil)
		offline(false)
	}
	if s := e.Screen; s != nil {
		add("Emulation.setDeviceMetricsOverride", map[string]any{"width": s.Width, "height": s.Height, "deviceScaleFactor": s.Ratio, "mobile": s.Mobile})
		add("Emulation.setTouchEmulationEnabled", map[string]any{"enabled": s.Mobile})
		if s.UserAgent != "" {
			userAgent = s.UserAgent
			add("Emulation.setUserAgentOverride", map[string]any{"userAgent": userAgent})
		}
	}
	if e.ColorScheme != "" {
		add("Emulation.setEmulatedMedia", map[string]any{"features": []map[string]string{{"name": "prefers-color-scheme", "value": e.ColorScheme}}})
	}
	if e.Locale != "" {
		add("Emulation.setLocaleOverride", map[string]any{"locale": e.Locale})
		add("Emulation.setUserAgentOverride", map[string]any{"userAgent": userAgent, "acceptLanguage": e.Locale})
	}
	if e.Timezone != "" {
		add("Emulation.setTimezoneOverride", map[string]any{"timezoneId": e.Timezone})
	}
	if e.Place != nil {
		add("Emulation.setGeolocationOverride", map[string]any{"latitude": e.Place[0], "longitude": e.Place[1], "accuracy": 10})
	}
	if e.Offline != nil {
		offline(*e.Offline)
	}
	return all
}

// Emulate changes what the tab believes until it is released. allow is asked first.
func (p *Page) Emulate(ctx context.Context, e Emulation, allow Consent) (Report, error) {
	return p.call(ctx, func(ctx context.Context) (Report, error) {
		d, err := p.document(ctx)
		userAgent := ""
		if err == nil {
			userAgent, err = ask[string](ctx, d, "userAgent")
		}
		if err != nil && !p.now().failed {
			return Report{}, err
		}
		// Chrome ignores an unknown time zone once another is set.
		if d != nil && e.Timezone != "" && d.do(ctx, "checkTimezone", e.Timezone) != nil {
			return Report{}, fault.New(fault.InvalidInput, "that is not a time zone", "Give one like Europe/Oslo.")
		}
		if _, err := p.consented(ctx, allow, p.URL()); err != nil {
			return Report{}, err
		}
		if e.Offline != nil || e.Reset {
			p.startLog(ctx) // being offline lasts only while the Network domain is on
		}
		a := p.newAction()
		for _, s := range e.settings(userAgent) {
			_, err := command(ctx, p, p.tab, proto.Command[map[string]any, proto.Empty]{Method: s.method}, s.params)
			if refusal, ok := errors.AsType[*cdp.Error](err); ok {
				return Report{}, fault.New(fault.InvalidInput, "Chrome refused "+s.method, "Check that value; the settings before it took effect.").Showing(outline.Defang(refusal.Message))
			} else if err != nil {
				return Report{}, err
			}
		}
		a.pace, a.notes = pace{}, []string{"set; a page may need a reload to notice"}
		if p.now().failed {
			return Report{Notes: a.notes}, nil
		}
		return a.finish(ctx)
	})
}
