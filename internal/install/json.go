package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// maxJSONDepth keeps a damaged file from exhausting the recursive parser's stack.
const maxJSONDepth = 10_000

// jsonFormat edits JSON by splicing text, so that every byte outside the
// change stays as the person wrote it.
type jsonFormat struct {
	comments bool // whether the client accepts comments
}

func (f jsonFormat) decode(text []byte) (table, error) {
	if tooDeep(text) {
		return nil, errors.New("it is nested too deeply")
	}
	root, err := hujson.Parse(withRoot(text))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if !f.comments && !root.IsStandard() {
		return nil, errors.New("it has a comment or a trailing comma, which this client rejects")
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	root.Standardize()
	decoder := json.NewDecoder(bytes.NewReader(root.Pack()))
	decoder.UseNumber()
	var all table
	return all, decoder.Decode(&all)
}

// jsonMark matches a bracket, or a string or comment in which one does not count.
var jsonMark = regexp.MustCompile(`(?s)[\[\]{}]|"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?\*/`)

func tooDeep(text []byte) bool {
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) <= maxJSONDepth {
		return false
	}
	for depth := 0; ; {
		at := jsonMark.FindIndex(text)
		if at == nil {
			return false
		}
		switch text[at[0]] {
		case '[', '{':
			if depth++; depth > maxJSONDepth {
				return true
			}
		case ']', '}':
			depth--
		}
		text = text[at[1]:]
	}
}

// withRoot returns a copy of text, with an empty object added if it holds
// nothing but space and comments.
func withRoot(text []byte) []byte {
	padded := slices.Clone(text)
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		padded = append(padded, '\n')
	}
	empty := slices.Concat(padded, []byte("{}\n"))
	if _, err := hujson.Parse(empty); err == nil {
		return empty
	}
	return padded // the parser wants a line comment to end in a newline
}

func (jsonFormat) snippet(section string, entry table) string {
	return encodeJSON(table{section: table{serverName: entry}}, "", "  ")
}

func (jsonFormat) edit(text []byte, section string, old, entry table) ([]byte, error) {
	return editJSON(withRoot(text), []string{section, serverName}, old, entry)
}

// editJSON changes only the members that differ, to keep comments among the rest.
func editJSON(text []byte, path []string, old, value any) ([]byte, error) {
	was, _ := old.(table)
	now, isTable := value.(table)
	if value == nil || isTable && now == nil {
		return deleteMember(text, path)
	}
	if was == nil || !isTable {
		return setMember(text, path, value)
	}
	keys := slices.Concat(slices.Sorted(maps.Keys(now)), slices.Sorted(maps.Keys(was)))
	for i, key := range keys {
		if slices.Index(keys, key) < i || reflect.DeepEqual(was[key], now[key]) {
			continue
		}
		var err error
		if text, err = editJSON(text, slices.Concat(path, []string{key}), was[key], now[key]); err != nil {
			return nil, err
		}
	}
	return text, nil
}

// locate follows path as far as it leads. It returns the last object reached,
// the index there of the member named rest[0] or -1, and the rest of the path.
func locate(text []byte, path []string) (parent hujson.Value, index int, rest []string, err error) {
	parent, err = hujson.Parse(text)
	for ; err == nil; path = path[1:] {
		members := parent.Value.(*hujson.Object).Members
		index = -1
		for i, m := range members { // of two with one name, clients read the last
			if m.Name.Value.(hujson.Literal).String() == path[0] {
				index = i
			}
		}
		if index < 0 || len(path) == 1 || members[index].Value.Value.Kind() != '{' {
			break
		}
		parent = members[index].Value
	}
	return parent, index, path, err
}

func setMember(text []byte, path []string, value any) ([]byte, error) {
	parent, index, rest, err := locate(text, path)
	if err != nil {
		return nil, err
	}
	for _, key := range slices.Backward(rest[1:]) {
		value = table{key: value}
	}
	members := parent.Value.(*hujson.Object).Members
	step, outer := indentStep(text), indentAt(text, parent.StartOffset)
	indent := outer + step
	if index >= 0 {
		old := members[index].Value
		return splice(text, old.StartOffset, old.EndOffset, encodeJSON(value, indentAt(text, old.StartOffset), step)), nil
	}
	// First place needs no comma after the person's last member, or in its comment.
	member := "\n" + indent + string(hujson.String(rest[0])) + ": " + encodeJSON(value, indent, step)
	at := parent.StartOffset + 1
	if line, _, _ := bytes.Cut(text[at:], []byte("\n")); bytes.HasPrefix(bytes.TrimSpace(line), []byte("//")) {
		at += len(line)
	}
	if len(members) > 0 {
		member += ","
	} else if !bytes.Contains(text[at:parent.EndOffset], []byte("\n")) {
		member += "\n" + outer
	}
	return splice(text, at, at, member), nil
}

func deleteMember(text []byte, path []string) ([]byte, error) {
	parent, index, rest, err := locate(text, path)
	if err != nil || index < 0 || len(rest) > 1 {
		return text, err
	}
	members := parent.Value.(*hujson.Object).Members
	start, end := members[index].Name.StartOffset, members[index].Value.EndOffset
	// Take the line break before it too, unless that ends a line comment which
	// would then swallow what follows.
	before := members[index].Name.BeforeExtra
	if len(bytes.TrimSpace(before)) == 0 {
		start -= len(before)
	}
	comma := func(i int) int { return members[i].Value.EndOffset + len(members[i].Value.AfterExtra) }
	switch own := comma(index); {
	case text[own] == ',':
		text = splice(splice(text, own, own+1, ""), start, end, "")
	case index > 0:
		text = splice(splice(text, start, end, ""), comma(index-1), comma(index-1)+1, "")
	default:
		text = splice(text, start, end, "")
	}
	return deleteMember(text, path) // there may be another of that name
}

func encodeJSON(value any, indent, step string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, step)
	_ = encoder.Encode(value) // it came from a decoder, or is made of strings
	return strings.TrimSpace(out.String())
}

// indentAt returns the indentation of the line that holds offset.
func indentAt(text []byte, offset int) string {
	line := text[bytes.LastIndexByte(text[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// indentStep returns the indentation of the first indented member.
func indentStep(text []byte) string {
	for line := range bytes.Lines(text) {
		if rest := bytes.TrimLeft(line, " \t"); len(rest) < len(line) && bytes.HasPrefix(rest, []byte(`"`)) {
			return string(line[:len(line)-len(rest)])
		}
	}
	return "  "
}

func splice(text []byte, start, end int, with string) []byte {
	return slices.Concat(text[:start], []byte(with), text[end:])
}
