package extract

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

func isDOCX(s *source) bool { return s.archive.main("word") != "" }

// A word holds what a DOCX file's paragraphs refer to.
type word struct {
	styles  map[string]wordStyle
	lists   map[string]*wordList // by numId
	targets map[string]string    // of the part that is being read
	cells   int
}

type wordStyle struct {
	heading int
	list    string
}

type wordList struct {
	numbered     [9]bool
	start, count [9]int
}

func readDOCX(ctx context.Context, s *source) (Result, error) {
	a, main := s.archive, s.archive.main("word")
	related, err := a.relations(ctx, main)
	if err != nil {
		return Result{}, err
	}
	w := word{styles: map[string]wordStyle{}, lists: map[string]*wordList{}}
	if err := cmp.Or(w.readStyles(ctx, a, related.first("styles")), w.readLists(ctx, a, related.first("numbering"))); err != nil {
		return Result{}, err
	}

	// A CV keeps its address in the header, so margins are read too, each text once.
	var d draft
	seen := map[string]bool{}
	for _, kind := range []string{"header", "", "footnotes", "endnotes", "footer", "comments"} {
		if kind == "" {
			d.err = cmp.Or(d.err, w.readPart(ctx, a, main, &d))
			continue
		}
		for _, r := range related.list {
			if r.kind != kind || d.err != nil {
				continue
			}
			var margin draft
			d.err = w.readPart(ctx, a, r.target, &margin)
			if text := margin.text.String(); !seen[text] {
				seen[text] = true
				d.block(text)
			}
		}
	}
	return d.result()
}

func (w *word) readStyles(ctx context.Context, a *archive, part string) error {
	return a.each(ctx, part, func(e *element) error {
		// A style's id is in the author's language. Its name is in English.
		name := strings.ToLower(e.at("name").attr("val"))
		style := w.styles[e.at("basedOn").attr("val")]
		if level, err := strconv.Atoi(strings.TrimPrefix(name, "heading ")); err == nil {
			style.heading = level
		} else if name == "title" {
			style.heading = 1
		} else if level := e.at("pPr", "outlineLvl"); level != nil {
			style.heading = (level.number("val") + 1) % 10 // level 9 is body text
		}
		style.list = cmp.Or(e.at("pPr", "numPr", "numId").attr("val"), style.list)
		if w.styles[e.attr("styleId")] = style; len(w.styles) > maxElements {
			return errIntricate
		}
		return nil
	}, "style")
}

func (w *word) readLists(ctx context.Context, a *archive, part string) error {
	kinds := map[string]wordList{}
	return a.each(ctx, part, func(e *element) error {
		if len(kinds)+len(w.lists) > maxMembers {
			return errIntricate
		}
		if e.name == "num" {
			list := kinds[e.at("abstractNumId").attr("val")]
			w.lists[e.attr("numId")] = &list
			return nil
		}
		var list wordList
		for level := range e.all("lvl") {
			if i := level.number("ilvl"); i >= 0 && i < len(list.start) {
				list.numbered[i] = !slices.Contains([]string{"bullet", "none"}, level.at("numFmt").attr("val"))
				list.start[i] = level.at("start").number("val")
			}
		}
		kinds[e.attr("abstractNumId")] = list
		return nil
	}, "abstractNum", "num")
}

func (w *word) readPart(ctx context.Context, a *archive, part string, d *draft) error {
	related, err := a.relations(ctx, part)
	if err != nil {
		return err
	}
	w.targets = related.targets
	return a.each(ctx, part, func(e *element) error {
		w.write(d, e)
		return d.err
	}, "p", "tbl", "footnote", "endnote", "comment")
}

func (w *word) write(d *draft, e *element) {
	switch e.name {
	case "p":
		w.paragraph(d, e)
	case "tbl":
		w.table(d, e)
	case "comment":
		d.block(fmt.Sprintf("Comment by %s: %s", e.attr("author"), w.inner(d, e)))
	default:
		if text := w.inner(d, e); text != "" {
			d.block(noteMark(e) + ": " + text)
		}
	}
}

func noteMark(e *element) string { return "[^" + e.name[:1] + e.attr("id") + "]" }

// inner renders the blocks inside a cell, note or text box.
func (w *word) inner(d *draft, e *element) string {
	var sub draft
	for block := range e.all("p", "tbl") {
		w.write(&sub, block)
	}
	d.err = cmp.Or(d.err, sub.err)
	return sub.text.String()
}

func (w *word) paragraph(d *draft, p *element) {
	text := w.runs(d, p)
	style := w.styles[p.at("pPr", "pStyle").attr("val")]
	list := w.lists[cmp.Or(p.at("pPr", "numPr", "numId").attr("val"), style.list)]
	switch {
	case style.heading > 0:
		d.heading(style.heading, text)
	case list != nil:
		level, marker := min(max(p.at("pPr", "numPr", "ilvl").number("val"), 0), len(list.count)-1), "-"
		if list.numbered[level] {
			marker = strconv.Itoa(list.start[level]+list.count[level]) + "."
		}
		list.count[level]++
		clear(list.count[level+1:])
		d.item(level, marker, text)
	default:
		d.block(text)
	}
}

// runs gives a paragraph's text as it reads with every tracked change accepted.
func (w *word) runs(d *draft, e *element) string {
	var b strings.Builder
	for _, c := range e.children {
		switch c.name {
		case "pPr", "rPr", "del", "moveFrom", "Fallback":
		case "t":
			b.WriteString(c.text)
		case "tab", "ptab":
			b.WriteByte('\t')
		case "br", "cr":
			b.WriteByte('\n')
		case "noBreakHyphen":
			b.WriteByte('-')
		case "checkBox":
			if cmp.Or(c.at("checked"), c.at("default")).on() {
				b.WriteString("☒")
			} else {
				b.WriteString("☐")
			}
		case "footnoteReference", "endnoteReference":
			b.WriteString(noteMark(c))
		case "hyperlink":
			b.WriteString(link(w.runs(d, c), w.targets[c.relation()]))
		case "txbxContent":
			b.WriteString("\n" + w.inner(d, c) + "\n")
		default:
			if !c.at("rPr", "vanish").on() {
				b.WriteString(w.runs(d, c))
			}
		}
	}
	return b.String()
}

func (w *word) table(d *draft, table *element) {
	var rows [][]string
	for tr := range table.all("tr") {
		if tr.at("trPr", "del") != nil {
			continue
		}
		row := make([]string, min(max(tr.at("trPr", "gridBefore").number("val"), 0), maxSpan))
		for cell := range tr.all("tc") {
			row = append(row, w.inner(d, cell))
			row = append(row, make([]string, span(cell.at("tcPr", "gridSpan").attr("val"))-1)...)
			if w.cells+len(row) > maxCells {
				d.err = errCells
				return
			}
		}
		rows, w.cells = append(rows, row), w.cells+len(row)
	}
	d.table(rows)
}
