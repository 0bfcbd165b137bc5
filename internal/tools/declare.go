package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabrein/internal/fault"
	"tabrein/internal/gate"
	"tabrein/internal/outline"
	"tabrein/internal/page"
	"tabrein/internal/session"
)

// declare completes a tool from its handler. The arguments' struct gives the
// schema: a field without omitempty is required, its jsonschema tag describes
// it, and its enum tag lists its values. Its help tag is for people only, and
// so costs a model nothing.
func declare[A any](t Tool, handler func(context.Context, *session.Session, A) (result, error)) *Tool {
	schema, err := jsonschema.For[A](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		// Some clients reject a list of types, and with it every tool.
		reflect.TypeFor[value](): {AnyOf: []*jsonschema.Schema{
			{Type: "string"}, {Type: "number"}, {Type: "boolean"}, {Type: "array", Items: &jsonschema.Schema{Type: "string"}},
		}},
	}})
	if err != nil {
		panic(err)
	}
	trim(schema)
	t.Help = map[string]string{}
	for field := range reflect.TypeFor[A]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		t.Help[name] = cmp.Or(field.Tag.Get("help"), schema.Properties[name].Description, usualHelp[name])
		for choice := range strings.FieldsSeq(field.Tag.Get("enum")) {
			schema.Properties[name].Enum = append(schema.Properties[name].Enum, choice)
		}
	}
	t.MCP = &mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: schema}
	// Left out, the other hints say that a tool may destroy things and reaches the open web, which is true.
	t.MCP.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: t.Class == gate.Read && !t.Saves}
	t.run = func(ctx context.Context, s *session.Session, raw json.RawMessage) (result, error) {
		var args A
		if err := decode(raw, schema, &args); err != nil {
			return result{}, invalid(err.Error(), t.Name+" takes "+signature(schema)+".")
		}
		return handler(ctx, s, args)
	}
	return &t
}

var usualHelp = map[string]string{
	"ref":  "An element, such as e12",
	"tab":  "A tab, such as t2, if not the current one",
	"part": "Which part of a long result",
}

// trim drops what costs every conversation tokens and tells a model nothing.
func trim(schema *jsonschema.Schema) {
	schema.AdditionalProperties = nil
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	for _, property := range schema.Properties {
		trim(property)
	}
	if schema.Items != nil {
		trim(schema.Items)
	}
}

func signature(schema *jsonschema.Schema) string {
	if len(schema.PropertyOrder) == 0 {
		return "no arguments"
	}
	return strings.Join(schema.PropertyOrder, ", ")
}

func decode(raw json.RawMessage, schema *jsonschema.Schema, args any) error {
	if len(bytes.TrimSpace(raw)) == 0 {
		raw = []byte("{}")
	}
	var given map[string]any
	if json.Unmarshal(raw, &given) != nil {
		return errors.New("the arguments are not a JSON object")
	}
	for _, name := range schema.Required {
		if given[name] == nil {
			return fmt.Errorf("%s is missing", name)
		}
	}
	for name, v := range given {
		property := schema.Properties[name]
		if property == nil {
			return fmt.Errorf("%.30q is not an argument", name)
		}
		if text, ok := v.(string); ok && property.Enum != nil && !slices.Contains(property.Enum, any(text)) {
			return fmt.Errorf("%s must be one of %v", name, property.Enum)
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(args)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		name, _, _ := strings.Cut(wrong.Field, ".")
		if property := schema.Properties[name]; property != nil && name == wrong.Field {
			return fmt.Errorf("%s must be of type %s", name, property.Type)
		}
		return fmt.Errorf("%s has the wrong type", wrong.Field)
	}
	if err != nil {
		return fmt.Errorf("%.100s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

func invalid(cause, next string) error { return fault.New(fault.InvalidInput, cause, next) }

// parseRef reads a ref. An empty one is 0, if it is optional.
func parseRef(ref string, optional bool) (int, error) {
	n, ok := outline.ParseRef(ref)
	if ok {
		return n, nil
	}
	if ref == "" && optional {
		return 0, nil
	}
	return 0, invalid(fmt.Sprintf("%.30q is not a ref", ref), "Give one like e12, from a snapshot.")
}

// work is what a tool does in a tab.
type work = func(context.Context, *page.Page) (page.Report, error)

// inTab runs do in the named tab, or the current one.
func inTab(ctx context.Context, s *session.Session, tab string, do work) (result, error) {
	r, err := s.Use(ctx, session.Where{Tab: tab}, do)
	return result{Result: r}, err
}

// atRef runs do in the tab of a ref. With no ref, that is the named tab or the current one, and do gets 0.
func atRef(ctx context.Context, s *session.Session, tab, ref string, do func(context.Context, *page.Page, int) (page.Report, error)) (result, error) {
	n, err := parseRef(ref, true)
	if err != nil {
		return result{}, err
	}
	r, err := s.Use(ctx, session.Where{Tab: tab, Ref: n}, func(ctx context.Context, p *page.Page) (page.Report, error) { return do(ctx, p, n) })
	return result{Result: r}, err
}
