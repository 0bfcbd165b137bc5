package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"tabrein/internal/fault"
	"tabrein/internal/gate"
	"tabrein/internal/page"
	"tabrein/internal/session"
)

const (
	mostFields   = 200
	longestValue = 1 << 20
)

// A value is a string, number or boolean, or a list of them.
type value struct {
	items  []string
	isList bool
}

func (v *value) UnmarshalJSON(data []byte) error {
	raws := []json.RawMessage{data}
	if v.isList = data[0] == '['; v.isList {
		raws = nil
		if err := json.Unmarshal(data, &raws); err != nil {
			return err
		}
	}
	for _, raw := range raws {
		// A number keeps the digits that it was written with.
		text := string(raw)
		switch raw[0] {
		case '{', '[', 'n':
			return errors.New("a value is a string, number, boolean or list of strings")
		case '"':
			if err := json.Unmarshal(raw, &text); err != nil {
				return err
			}
		}
		v.items = append(v.items, text)
	}
	return nil
}

func fill() *Tool {
	type args struct {
		Fields []struct {
			Ref   string `json:"ref"`
			Value value  `json:"value"`
		} `json:"fields" help:"A field and its new value"`
	}
	return declare(Tool{
		Name: "fill", Class: gate.Write, Positional: []string{"fields"},
		Description: "Set any fields at once: text, editors, boxes (true/false), sliders, dates (2027-03-04), any dropdown (option label; a list for several).",
	}, func(ctx context.Context, s *session.Session, a args) (result, error) {
		if len(a.Fields) == 0 {
			return result{}, invalid("fields is empty", `Give [{"ref": "e4", "value": "Ada"}].`)
		}
		tooLarge := fault.New(fault.TooLarge, fmt.Sprintf("fill takes %d fields and 1 MiB of text at most", mostFields), "Split the call.")
		if len(a.Fields) > mostFields {
			return result{}, tooLarge
		}
		entries, size := make([]page.Entry, len(a.Fields)), 0
		for i, f := range a.Fields {
			ref, err := parseRef(f.Ref, false)
			if err != nil {
				return result{}, err
			}
			if f.Value.items == nil && !f.Value.isList {
				return result{}, invalid(f.Ref+" has no value", `Give one, or "" to clear the field.`)
			}
			for _, item := range f.Value.items {
				if size += len(item); size > longestValue {
					return result{}, tooLarge
				}
			}
			entries[i] = page.Entry{Ref: ref, Values: f.Value.items, IsList: f.Value.isList}
		}
		return atRef(ctx, s, "", a.Fields[0].Ref, func(ctx context.Context, p *page.Page, _ int) (page.Report, error) { return p.Fill(ctx, entries) })
	})
}
