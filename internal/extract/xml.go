package extract

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Limits on the XML that is in memory at once: one paragraph, table or row.
const (
	maxElements = 500_000
	maxNesting  = 200
	maxToken    = 4 << 20 // bytes in one tag or run of text
)

// An element is a piece of XML, known by local names: the strict and the
// transitional Office formats differ only in their namespaces. Its methods
// take a nil element as an empty one.
type element struct {
	name     string
	attrs    []xml.Attr
	children []*element
	text     string
}

// each streams a part, and calls visit with every outermost element that has one
// of these names. An optional part that is absent has the name "".
func (a *archive) each(ctx context.Context, part string, visit func(*element) error, names ...string) error {
	if part == "" {
		return nil
	}
	r, err := a.open(part)
	if err != nil {
		return err
	}
	defer r.Close()
	window := &io.LimitedReader{R: untilDone{ctx, r}}
	decoder := xml.NewDecoder(window)
	var open []*element
	for depth, count, size := 0, 0, 0; ; {
		window.N = maxToken
		token, err := decoder.Token()
		switch {
		case window.N == 0 || count > maxElements:
			return errIntricate
		case size > maxText:
			return errLong
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if depth++; depth > maxNesting {
				return errDamaged
			}
			if len(open) == 0 && !slices.Contains(names, t.Name.Local) {
				continue
			}
			e := &element{name: t.Name.Local, attrs: t.Attr}
			if len(open) > 0 {
				open[len(open)-1].children = append(open[len(open)-1].children, e)
			}
			open, count = append(open, e), count+1+len(t.Attr)
		case xml.CharData:
			// Text split by comments or CDATA is copied at each piece, which size counts.
			if len(open) > 0 && len(open[len(open)-1].children) == 0 {
				open[len(open)-1].text += string(t)
				size += len(open[len(open)-1].text)
			}
		case xml.EndElement:
			if depth--; len(open) == 1 {
				if err := visit(open[0]); err != nil {
					return err
				}
				count, size = 0, 0
			}
			open = open[:max(len(open)-1, 0)]
		}
	}
}

// at follows a path of first children.
func (e *element) at(names ...string) *element {
	for _, name := range names {
		if e == nil {
			break
		}
		i := slices.IndexFunc(e.children, func(c *element) bool { return c.name == name })
		if i < 0 {
			return nil
		}
		e = e.children[i]
	}
	return e
}

// all yields the outermost elements below e that have one of these names. Of
// content that is stored twice, for new and for old programs, it takes the first.
func (e *element) all(names ...string) iter.Seq[*element] {
	return func(yield func(*element) bool) { e.search(names, yield) }
}

func (e *element) search(names []string, yield func(*element) bool) bool {
	if e == nil {
		return true
	}
	for _, c := range e.children {
		switch {
		case slices.Contains(names, c.name):
			if !yield(c) {
				return false
			}
		case c.name != "Fallback" && !c.search(names, yield):
			return false
		}
	}
	return true
}

func (e *element) attr(name string) string {
	if e != nil {
		for _, a := range e.attrs {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}

// relation returns the r:id attribute, which may stand beside a plain id.
func (e *element) relation() string {
	if e != nil {
		for _, a := range e.attrs {
			if a.Name.Local == "id" && strings.HasSuffix(a.Name.Space, "relationships") {
				return a.Value
			}
		}
	}
	return ""
}

func (e *element) number(attr string) int {
	n, _ := strconv.Atoi(e.attr(attr))
	return n
}

func (e *element) content() string {
	if e == nil {
		return ""
	}
	return e.text
}

// on reports whether a switch such as <w:vanish/> is there and not turned off.
func (e *element) on() bool {
	return e != nil && !slices.Contains([]string{"0", "false", "off"}, e.attr("val"))
}

func yes(value string) bool { return value == "1" || value == "true" }
