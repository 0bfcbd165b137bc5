package page

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"tabrein/internal/cdp"
	"tabrein/internal/fault"
)

const mostLogged = 1000

// An Exchange is one request of the page and its response. The page chose all of its text, and nothing in it is masked.
type Exchange struct {
	Number          int
	Method, URL     string
	Type, MIME      string
	Status          int
	Failure         string
	Started         time.Time
	Took            time.Duration // 0 while it is under way
	Size            int
	RequestHeaders  map[string]string
	ResponseHeaders map[string]string
	RequestBody     string

	id, document string
	loader       proto.LoaderID
	session      cdp.Session
	clock        float64
}

// requestLog keeps the requests of the current document.
type requestLog struct {
	on   bool
	last int
	all  []*Exchange
}

func (l *requestLog) keepOnly(loader proto.LoaderID) {
	l.all = slices.DeleteFunc(l.all, func(x *Exchange) bool { return x.loader != loader })
}

type loggedResponse struct {
	Status  int               `json:"status"`
	MIME    string            `json:"mimeType"`
	Headers map[string]string `json:"headers"`
}

type loggedEvent struct {
	ID       string         `json:"requestId"`
	Loader   proto.LoaderID `json:"loaderId"`
	Document string         `json:"documentURL"`
	Type     string         `json:"type"`
	Clock    float64        `json:"timestamp"`
	Size     float64        `json:"encodedDataLength"`
	Failure  string         `json:"errorText"`
	Request  struct {
		Method  string            `json:"method"`
		URL     string            `json:"url"`
		Headers map[string]string `json:"headers"`
		Body    string            `json:"postData"`
	} `json:"request"`
	Response *loggedResponse `json:"response"`
	Redirect *loggedResponse `json:"redirectResponse"`
}

func (p *Page) startLog(ctx context.Context) {
	p.update(func() { p.log.on = true })
	cdp.Send(ctx, p.tab, network.Enable, networkBuffers)
}

func (p *Page) record(from cdp.Session, method string, params []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var e loggedEvent
	if !p.log.on || cdp.Decode(params, &e) != nil {
		return
	}
	x := &Exchange{}
	for _, known := range slices.Backward(p.log.all) {
		if known.id == e.ID {
			x = known
			break
		}
	}
	for _, r := range []*loggedResponse{e.Response, e.Redirect} {
		if r != nil {
			x.Status, x.MIME, x.ResponseHeaders = r.Status, r.MIME, r.Headers
		}
	}
	if method != network.ResponseReceived.Method {
		x.Took, x.Size, x.Failure = max(time.Duration((e.Clock-x.clock)*float64(time.Second)), 1), int(e.Size), e.Failure
	}
	if method == network.RequestWillBeSent.Method {
		p.log.last++
		p.log.all = append(p.log.all[max(0, len(p.log.all)+1-mostLogged):], &Exchange{
			Number: p.log.last, Method: e.Request.Method, URL: e.Request.URL[:min(len(e.Request.URL), mostAddress)], Type: e.Type, Started: time.Now(),
			RequestHeaders: e.Request.Headers, RequestBody: e.Request.Body,
			id: e.ID, document: e.Document, loader: e.Loader, session: from, clock: e.Clock,
		})
	}
}

// Requests lists the page's requests, but none to or from a site that it may
// not show. started is set if this call began the record.
func (p *Page) Requests(ctx context.Context) (list []Exchange, started bool, err error) {
	_, err = p.call(ctx, func(ctx context.Context) (Report, error) {
		p.mu.Lock()
		started = !p.log.on
		for _, x := range p.log.all {
			list = append(list, *x)
		}
		p.mu.Unlock()
		if started {
			p.startLog(ctx)
		}
		list = slices.DeleteFunc(list, func(x Exchange) bool { return p.veils(x.URL) || p.veils(x.document) })
		return Report{}, nil
	})
	return list, started, err
}

// Body returns the body of a response that [Page.Requests] listed.
func (p *Page) Body(ctx context.Context, x Exchange) ([]byte, error) {
	body, err := command(ctx, p, x.session, responseBody, network.GetResponseBodyParams{RequestID: network.RequestID(x.id)})
	if err != nil {
		return nil, fault.New(fault.BrowserError, fmt.Sprintf("Chrome no longer has the body of request %d", x.Number), "Make the page repeat it.")
	}
	if body.Encoded {
		return base64.StdEncoding.DecodeString(body.Text)
	}
	return []byte(body.Text), nil
}

var responseBody = proto.Command[network.GetResponseBodyParams, struct {
	Text    string `json:"body"`
	Encoded bool   `json:"base64Encoded"`
}]{Method: network.CommandGetResponseBody}
