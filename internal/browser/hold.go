package browser

import (
	"context"
	"errors"
	"net"
	"regexp"
	"strings"
	"time"

	"tabrein/internal/cdp"
	"tabrein/internal/fault"
	"tabrein/internal/site"
)

// Chrome sends a paused request when its debugger goes away. So a request is
// held by parking it: it is continued to a blob: address that does not exist,
// and paused again as a failure, which is all it can become by itself. To send
// it after all, that failure is answered with a redirect to its real address.
// The extension parks by itself (worker/hold.js), which spares a round trip.

const (
	maxBody    = 1 << 20 // bytes of a request's body that a Handler sees
	maxFlying  = 2000    // unanswered fetches that a tab keeps track of
	maxFragile = 200     // shapes that a tab remembers not to park
	// followWait is how long a page gets to follow the redirect that sends its request.
	followWait = 3 * time.Second
	// hopWait is how long a fetch that a server redirected gets to pause again.
	hopWait = 250 * time.Millisecond
)

type stage int

const (
	waiting  stage = iota // paused before sending
	parking               // on its way to fail
	parked                // paused as a failure
	resuming              // redirected to its real address
	givenUp               // to be aborted at its next pause
)

var errRequestGone = fault.New(fault.Interrupted, "the page withdrew the request before it was sent", "Take a snapshot, and repeat the action if it is still needed.")

// A paused implements [Paused]. conn.turn guards it.
type paused struct {
	from    *session
	id      string
	request *Request
	headers map[string]string // as Chrome gave them
	stage   stage
	heard   bool          // the handler knows of it
	spared  bool          // it repeats one that did not survive parking
	parked  chan struct{} // closed on reaching that stage
	done    chan struct{} // closed once err is set
	err     error
}

// A flight is a fetch on its way.
type flight struct {
	from          *session
	id, networkID string
}

type pauseEvent struct {
	ID         string `json:"requestId"`
	Redirected string `json:"redirectedRequestId"`
	NetworkID  string `json:"networkId"`
	FrameID    string `json:"frameId"`
	Type       string `json:"resourceType"`
	Status     int    `json:"responseStatusCode"`
	Failure    string `json:"responseErrorReason"`
	Request    struct {
		Method  string            `json:"method"`
		URL     string            `json:"url"`
		Headers map[string]string `json:"headers"`
		Body    []struct {
			Bytes []byte `json:"bytes"`
		} `json:"postDataEntries"`
	} `json:"request"`
}

func (t *tab) pause(from *session, m *message) {
	var e pauseEvent
	if cdp.Decode(m.Params, &e) != nil {
		from.post("Fetch.failRequest", args{"requestId": e.ID, "errorReason": "Aborted"})
		return
	}
	if e.Status != 0 || e.Failure != "" {
		t.response(from, &e, m.Did)
		return
	}
	if p := t.paused[e.Redirected]; p != nil {
		p.resume(e.ID)
		return
	}
	r := t.describe(from, &e)
	defer t.land(e.Redirected)
	safe := r.safe()
	if safe && r.Type != "Document" {
		if m.Did == "" {
			from.post("Fetch.continueRequest", args{"requestId": e.ID, "interceptResponse": true})
		}
		t.handler.Passed(r)
		t.fly(from, e.ID, r)
		return
	}
	p := &paused{from: from, id: e.ID, request: r, headers: e.Request.Headers, parked: make(chan struct{}), done: make(chan struct{})}
	t.paused[p.id] = p
	first, fragile := t.fragile[p.shape()]
	if p.spared = first; first {
		t.fragile[p.shape()] = false
	}
	switch {
	case m.Did == "parked":
		p.stage = parking
	case !safe && t.armed && !fragile:
		p.park()
	default:
		p.announce()
	}
}

var disguised = regexp.MustCompile(`(?i)[?&](_(http)?method=|query=(\+|%20|%0A)*mutation)`)

// safe is false also for a GET that tells the server to treat it as a change.
func (r *Request) safe() bool {
	return (r.Method == "GET" || r.Method == "HEAD" || r.Method == "OPTIONS") && !disguised.MatchString(r.URL) &&
		r.Headers["x-http-method-override"]+r.Headers["x-http-method"]+r.Headers["x-method-override"] == ""
}

func (t *tab) describe(from *session, e *pauseEvent) *Request {
	r := &Request{
		ID: e.ID, NetworkID: e.NetworkID, Method: e.Request.Method, URL: e.Request.URL, Type: e.Type,
		Headers: map[string]string{}, FrameID: e.FrameID, Redirect: e.Redirected != "",
		Top:    e.Type == "Document" && e.FrameID == t.frameID,
		Worker: from.kind == "service_worker",
	}
	for name, value := range e.Request.Headers {
		r.Headers[strings.ToLower(name)] = value
	}
	for _, part := range e.Request.Body {
		r.Body = append(r.Body, part.Bytes[:min(len(part.Bytes), maxBody-len(r.Body))]...)
	}
	return r
}

// response handles a pause after sending: a parked request's, or an answer.
func (t *tab) response(from *session, e *pauseEvent, did string) {
	if p := t.paused[e.ID]; p != nil && p.stage == parking {
		p.stage = parked
		close(p.parked)
		p.announce()
		return
	}
	if p := t.paused[e.ID]; p != nil {
		p.fail()
		return
	}
	if did == "" {
		from.post("Fetch.continueRequest", args{"requestId": e.ID})
	}
	if e.Status/100 != 3 || e.Status == 304 {
		t.land(e.ID)
		return
	}
	// The next hop lands this one, so that the page does not seem idle between them.
	time.AfterFunc(hopWait, func() {
		t.conn.turn.Lock()
		defer t.conn.turn.Unlock()
		t.land(e.ID)
	})
}

func (t *tab) fly(from *session, id string, r *Request) {
	if r.Type == "Document" {
		return
	}
	// Chrome says nothing of a fetch that its page gave up, so those pile up.
	if len(t.flying) >= maxFlying {
		for old := range t.flying {
			t.land(old)
		}
	}
	t.flying[id] = flight{from, r.ID, r.NetworkID}
}

func (t *tab) land(id string) {
	f, ok := t.flying[id]
	delete(t.flying, id)
	if ok && !t.over {
		t.handler.Answered(f.id)
	}
}

// ended hears from the Network domain that a request is over.
func (t *tab) ended(networkID string) {
	for id, f := range t.flying {
		if f.networkID == networkID {
			t.land(id)
		}
	}
	for _, p := range t.paused {
		switch {
		case p.request.NetworkID != networkID:
		case p.stage == resuming:
			p.notSent()
			p.finish(ErrNotSent)
		default:
			p.finish(errRequestGone)
		}
	}
}

func (p *paused) shape() string {
	address, _, _ := strings.Cut(p.request.URL, "?")
	return p.request.Method + " " + address
}

func (p *paused) announce() {
	if !p.heard {
		p.heard = true
		p.from.tab.handler.Request(p.request, p)
	}
}

func (p *paused) live() bool { return p.from.tab.paused[p.id] == p }

// finish forgets a request that was sent, if err is nil, or never will be.
func (p *paused) finish(err error) {
	if !p.live() {
		return
	}
	t := p.from.tab
	delete(t.paused, p.id)
	p.err = err
	close(p.done)
	if err != nil && p.heard && !t.over && p.request.Type != "Document" {
		t.handler.Answered(p.request.ID)
	}
}

// fail aborts the request. Any other reason would put an error page in place of a form.
func (p *paused) fail() <-chan cdp.Answer {
	if p.stage == parking {
		p.stage = givenUp
		return nil
	}
	defer p.finish(errRequestGone)
	return p.from.post("Fetch.failRequest", args{"requestId": p.id, "errorReason": "Aborted"})
}

func (p *paused) park() <-chan cdp.Answer {
	p.stage = parking
	origin := p.request.Headers["origin"]
	if !strings.HasPrefix(origin, "http") {
		scheme, _, _ := strings.Cut(p.request.URL, ":")
		origin = scheme + "://" + net.JoinHostPort(site.Host(p.request.URL))
	}
	return p.from.post("Fetch.continueRequest", args{"requestId": p.id, "url": "blob:" + origin + "/held", "interceptResponse": true})
}

// resume sends a request that has followed our redirect.
func (p *paused) resume(id string) {
	if p.stage != resuming {
		p.from.post("Fetch.failRequest", args{"requestId": id, "errorReason": "Aborted"})
		p.finish(ErrNotSent)
		return
	}
	// The redirect changed some headers. Chrome adds the cookies again itself.
	headers := []args{}
	for name, value := range p.headers {
		if !strings.EqualFold(name, "cookie") {
			headers = append(headers, args{"name": name, "value": value})
		}
	}
	p.send(args{"requestId": id, "headers": headers}, id)
}

func (p *paused) send(params args, id string) <-chan cdp.Answer {
	params["interceptResponse"] = p.request.Type != "Document"
	p.from.tab.fly(p.from, id, p.request)
	p.finish(nil)
	return p.from.post("Fetch.continueRequest", params)
}

func (p *paused) notSent() {
	t := p.from.tab
	if len(t.fragile) >= maxFragile {
		clear(t.fragile)
	}
	t.fragile[p.shape()] = true
	t.keeper.arm(t)
	p.stage = givenUp
}

// inTurn runs f in the connection's turn, if the request is still undecided.
// It returns the error of the command that f starts, or why the request ended.
func (p *paused) inTurn(ctx context.Context, f func() <-chan cdp.Answer) error {
	turn := &p.from.conn.turn
	turn.Lock()
	if !p.live() {
		defer turn.Unlock()
		return p.err
	}
	answer := f()
	turn.Unlock()
	if answer == nil {
		return nil
	}
	err := await(ctx, answer, nil)
	if refusedByChrome(err) {
		turn.Lock()
		defer turn.Unlock()
		p.finish(errRequestGone)
		p.from.tab.land(p.id)
		return errRequestGone
	}
	return err
}

// Hold implements [Paused].
func (p *paused) Hold(ctx context.Context) error {
	err := p.inTurn(ctx, func() <-chan cdp.Answer {
		if p.stage != waiting || p.spared {
			return nil
		}
		return p.park()
	})
	if err != nil || p.spared {
		return err
	}
	select {
	case <-p.parked:
		return nil
	case <-p.done:
		return p.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Allow implements [Paused].
func (p *paused) Allow(ctx context.Context) error {
	held := false
	err := p.inTurn(ctx, func() <-chan cdp.Answer {
		if held = p.stage != waiting; !held {
			return p.send(args{"requestId": p.id}, p.id)
		}
		return nil
	})
	if err != nil || !held {
		return err
	}
	if err := p.Hold(ctx); err != nil {
		return err
	}
	if err := p.inTurn(ctx, p.redirect); err != nil {
		return err
	}
	select {
	case <-p.done:
		return p.err
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(followWait):
	}
	// The Network domain would have reported a refusal to follow, so there the
	// page is only busy, perhaps with a dialog, and will follow later.
	if p.from.network.Load() || p.request.Type == "Document" {
		return nil
	}
	var late error
	err = p.inTurn(ctx, func() <-chan cdp.Answer {
		p.notSent()
		p.from.tab.handler.Answered(p.request.ID)
		late, p.heard = ErrNotSent, false
		return nil
	})
	return errors.Join(err, late)
}

func (p *paused) redirect() <-chan cdp.Answer {
	p.stage = resuming
	headers := []args{{"name": "Location", "value": p.request.URL}}
	if origin := p.request.Headers["origin"]; origin != "" {
		headers = append(headers,
			args{"name": "Access-Control-Allow-Origin", "value": origin},
			args{"name": "Access-Control-Allow-Credentials", "value": "true"})
	}
	// Chrome needs the empty body.
	return p.from.post("Fetch.fulfillRequest", args{"requestId": p.id, "responseCode": 307, "responseHeaders": headers, "body": ""})
}

// Refuse implements [Paused].
func (p *paused) Refuse(ctx context.Context) error {
	// A request that has gone, with or without its tab, is as good as refused.
	_ = p.inTurn(ctx, p.fail)
	return context.Cause(ctx)
}
