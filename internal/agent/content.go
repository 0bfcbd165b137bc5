package agent

import (
	"encoding/json"
	"strings"
)

// block is a piece of a message or of a tool's result.
type block struct {
	Type, Text string
	ID, Name   string
	Input      json.RawMessage
	ToolUseID  string `json:"tool_use_id"`
	IsError    bool   `json:"is_error"`
	Content    content
}

// content is a list of blocks, which CLIs shorten to a string when it is only text.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	// A shape that a newer CLI adds must not hide the rest of the event.
	_ = json.Unmarshal(data, (*[]block)(c))
	return nil
}

func (c content) text() string {
	var texts []string
	for _, b := range c {
		if b.Text != "" {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// decode fills in what it can. CLIs mix notices in with their events and add
// fields between versions; a turn whose end is missed fails for that reason.
func decode(line []byte, event any) { _ = json.Unmarshal(line, event) }

// encode is for values that are known to have a JSON form.
func encode(v any) []byte {
	data, _ := json.Marshal(v)
	return data
}
