package panel

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"tabrein/internal/agent"
	"tabrein/internal/chat"
	"tabrein/internal/fault"
	"tabrein/internal/session"
)

const (
	maxHandedTabs = 20      // with one message
	maxPageBytes  = 1 << 20 // of entries in one reply, give or take an entry
)

// A page is a run of a conversation's entries.
type page struct {
	Entries []chat.Entry `json:"entries"`
	More    bool         `json:"more"`
}

func pageOf(entries []chat.Entry, from int) page {
	rest := entries[min(max(from, 0), len(entries)):]
	size := 0
	for i, e := range rest {
		if size >= maxPageBytes {
			return page{rest[:i], true}
		}
		size += len(e.Text) + len(e.Details)
	}
	return page{Entries: rest}
}

func (p *Panel) entries(_ context.Context, r request) (any, error) {
	c, err := p.Chats.Get(r.ID)
	return pageOf(c.Entries, r.From), err
}

func (p *Panel) newChat(ctx context.Context, r request) (any, error) {
	if r.Agent == "" {
		r.Agent = agent.Default(ctx, p.Dir)
	}
	return p.Chats.New(r.Agent, r.Model)
}

func (p *Panel) attach(_ context.Context, r request) (any, error) {
	whole, complete, err := p.uploads.add(r.Chunk)
	if !complete {
		return nil, err
	}
	return nil, p.Chats.Attach(r.ID, r.Chunk.Name, bytes.NewReader(whole))
}

// send hands over the message's tabs, of which the first becomes the current
// one, and starts a turn.
func (p *Panel) send(ctx context.Context, r request) (any, error) {
	c, err := p.Chats.Get(r.ID)
	switch {
	case err != nil:
		return nil, err
	case p.Gate.Stopped():
		return nil, fault.New(fault.Denied, "agents are stopped", "Press Resume, then send it again.")
	case len(r.Tabs) > maxHandedTabs:
		return nil, fault.New(fault.TooLarge, fmt.Sprintf("a message takes %d tabs", maxHandedTabs), "Send the rest with the next one.")
	case c.Running: // Send will refuse, and no tab should move for that.
		return nil, p.Chats.Send(r.ID, r.Text, "")
	}
	p.Gate.Reconsider(session.Chat.ID(r.ID))
	if len(r.Tabs) == 0 {
		return nil, p.Chats.Send(r.ID, r.Text, "")
	}
	d, err := agent.Lookup(c.Agent)
	if err != nil {
		return nil, err
	}
	s, err := p.Sessions.Get(session.Chat.ID(r.ID), d.Label)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(r.Tabs))
	for i, tab := range slices.Backward(r.Tabs) {
		if ids[i], err = p.handOver(ctx, r.from, s, tab); err != nil {
			return nil, err
		}
	}
	// Ids only: a title or an address must reach the model inside a fence.
	note := fmt.Sprintf("Tabs handed over with this message: %s. The current one is %s.", strings.Join(ids, ", "), ids[0])
	return nil, p.Chats.Send(r.ID, r.Text, note)
}

func (p *Panel) stopChat(_ context.Context, r request) (any, error) {
	p.Chats.Stop(r.ID)
	return nil, nil
}

func (p *Panel) deleteChat(_ context.Context, r request) (any, error) {
	return nil, p.Chats.Delete(r.ID)
}
