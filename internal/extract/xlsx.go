package extract

import (
	"cmp"
	"context"
	"strconv"
	"strings"
)

func isXLSX(s *source) bool { return s.archive.main("xl") != "" }

// A workbook holds what an XLSX file's cells refer to.
type workbook struct {
	shared   []string
	formats  []numberFormat // by style
	from1904 bool
	size     int // of the text that is held
}

func readXLSX(ctx context.Context, s *source) (Result, error) {
	a, main := s.archive, s.archive.main("xl")
	related, err := a.relations(ctx, main)
	if err != nil {
		return Result{}, err
	}
	var w workbook
	if err := cmp.Or(w.readShared(ctx, a, related.first("sharedStrings")), w.readFormats(ctx, a, related.first("styles"))); err != nil {
		return Result{}, err
	}
	var d draft
	err = a.each(ctx, main, func(e *element) error {
		if e.name == "workbookPr" {
			w.from1904 = w.from1904 || yes(e.attr("date1904"))
			return nil
		}
		heading := "Sheet: " + e.attr("name")
		if state := e.attr("state"); state != "" && state != "visible" {
			heading += " (hidden)"
		}
		part := related.targets[e.relation()]
		if part == "" {
			return errDamaged
		}
		rows, err := w.readSheet(ctx, a, part)
		d.heading(2, heading)
		d.table(rows)
		return cmp.Or(err, d.err)
	}, "workbookPr", "sheet")
	d.err = err
	return d.result()
}

func (w *workbook) readShared(ctx context.Context, a *archive, part string) error {
	return a.each(ctx, part, func(e *element) error {
		text := richText(e)
		if w.shared, w.size = append(w.shared, text), w.size+len(text); len(w.shared) > maxCells || w.size > maxText {
			return errCells
		}
		return nil
	}, "si")
}

func (w *workbook) readFormats(ctx context.Context, a *archive, part string) error {
	custom := map[int]numberFormat{}
	return a.each(ctx, part, func(list *element) error {
		for e := range list.all("numFmt", "xf") {
			id := e.number("numFmtId")
			if e.name == "numFmt" {
				custom[id] = parseFormat(e.attr("formatCode"))
			} else if format, ok := custom[id]; ok {
				w.formats = append(w.formats, format)
			} else {
				w.formats = append(w.formats, builtinFormat(id))
			}
		}
		if len(w.formats)+len(custom) > maxElements {
			return errIntricate
		}
		return nil
	}, "numFmts", "cellXfs")
}

func (w *workbook) readSheet(ctx context.Context, a *archive, part string) (rows [][]string, err error) {
	cells, size := 0, 0
	err = a.each(ctx, part, func(e *element) error {
		var row []string
		column := -1
		for cell := range e.all("c") {
			column = max(column+1, columnOf(cell.attr("r")))
			if text := w.value(cell); text != "" {
				row = append(append(row, make([]string, column-len(row))...), text)
				size += len(text)
			}
		}
		if cells += len(row); cells > maxCells || size > maxText {
			return errCells
		}
		if row != nil {
			rows = append(rows, row)
		}
		return nil
	}, "row")
	return rows, err
}

// columnOf counts from 0, and gives -1 for a cell without a reference.
func columnOf(reference string) (n int) {
	for _, c := range []byte(reference[:min(len(reference), 3)]) {
		if c < 'A' || c > 'Z' {
			break
		}
		n = n*26 + int(c-'A') + 1
	}
	return n - 1
}

func (w *workbook) value(cell *element) string {
	stored := cell.at("v").content()
	switch kind := cell.attr("t"); {
	case kind == "inlineStr":
		return richText(cell.at("is"))
	case stored == "" && kind != "str" && cell.at("f").content() != "":
		return "=" + cell.at("f").content() // written by a program that does not calculate
	case kind == "s" && stored != "":
		if i, err := strconv.Atoi(stored); err == nil && i >= 0 && i < len(w.shared) {
			return w.shared[i]
		}
		return "#REF!"
	case kind == "b" && yes(stored):
		return "TRUE"
	case kind == "b":
		return "FALSE"
	case kind != "" && kind != "n":
		return stored
	}
	number, err := strconv.ParseFloat(stored, 64)
	if err != nil {
		return stored
	}
	var format numberFormat
	if style := cell.number("s"); style >= 0 && style < len(w.formats) {
		format = w.formats[style]
	}
	return format.show(number, w.from1904)
}

// richText joins a string's runs, without the reading aids of Japanese text.
func richText(e *element) string {
	var b strings.Builder
	for run := range e.all("t", "rPh") {
		if run.name == "t" {
			b.WriteString(run.text)
		}
	}
	return strings.NewReplacer("_x000D_", "", "_x000A_", "\n", "_x0009_", "\t", "_x005F_", "_").Replace(b.String())
}
