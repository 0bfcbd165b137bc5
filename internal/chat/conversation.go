package chat

import (
	"slices"
	"time"

	"tabrein/internal/agent"
	"tabrein/internal/fault"
)

// Summary is a conversation as a list shows it.
type Summary struct {
	ID      string    `json:"id"`
	Title   string    `json:"title"` // the start of the first message
	Agent   string    `json:"agent"`
	Model   string    `json:"model"`
	Updated time.Time `json:"updated"`
	Running bool      `json:"running"`
}

// Conversation is all that a person sees of one task.
type Conversation struct {
	Summary
	Entries     []Entry      `json:"entries"`
	Attachments []Attachment `json:"attachments"`
}

// Kind says what an [Entry] is.
type Kind string

// The kinds of entry. A turn starts with User and ends with Usage, or with
// Error when it did not finish.
const (
	User   Kind = "user"   // Text, and the Files attached since the last message
	Answer Kind = "answer" // Text, as Markdown; it grows while the model writes
	Step   Kind = "step"   // Text is a plain sentence; Tool, State, Details
	Error  Kind = "error"  // Text is the cause; Code, Fix, Details
	Usage  Kind = "usage"  // Usage
)

// State says how far a step got.
type State string

// The states of a step.
const (
	Running State = "running"
	Done    State = "done"
	Failed  State = "failed"
	Cut     State = "cut" // the turn ended first, so it may or may not have happened
)

// Entry is one item in a conversation. Entries are only ever added at the end.
// A page or a model may have chosen any of their text.
type Entry struct {
	Kind    Kind        `json:"kind"`
	Time    time.Time   `json:"time"`
	Text    string      `json:"text"`
	Files   []string    `json:"files,omitempty"`
	Tool    string      `json:"tool,omitempty"`
	State   State       `json:"state,omitempty"`
	Details string      `json:"details,omitempty"`
	Code    fault.Code  `json:"code,omitempty"`
	Fix     string      `json:"fix,omitempty"`
	Usage   agent.Usage `json:"usage,omitzero"`
}

// record is a conversation as it is stored.
type record struct {
	Conversation
	Resume string      `json:"resume"` // the CLI's own id for it
	Spent  agent.Usage `json:"spent"`  // under that id
}

func (c *Conversation) clone() Conversation {
	return Conversation{c.Summary, append([]Entry{}, c.Entries...), append([]Attachment{}, c.Attachments...)}
}

func (c *Conversation) add(e Entry) {
	e.Time = time.Now()
	c.Entries, c.Updated = append(c.Entries, e), e.Time
}

// finish ends the turn, with the error that cut it short if there is one.
func (c *Conversation) finish(err error) {
	c.Running = false
	for i, e := range slices.Backward(c.Entries) {
		if e.State == Running {
			c.Entries[i].State = Cut
		}
	}
	if err != nil {
		f := fault.From(err)
		c.add(Entry{Kind: Error, Code: f.Code, Text: f.Cause + ".", Fix: f.Next, Details: f.Shown})
	}
}
