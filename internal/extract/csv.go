package extract

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

func isCSV(s *source) bool {
	separator, _ := separatorOf(s)
	return separator != 0
}

func readCSV(_ context.Context, s *source) (Result, error) {
	separator, text := separatorOf(s)
	rows, err := records(text, separator, false)
	if err != nil {
		rows, err = records(text, separator, true)
		// An unclosed quote takes the lines after it into its cell.
		if err == nil && strings.Count(text, `"`)%2 == 1 && slices.ContainsFunc(rows, func(row []string) bool {
			return strings.Contains(row[len(row)-1], "\n")
		}) {
			return Result{Text: "(A quotation mark is never closed, so the table is shown as it was written.)\n\n" + text}, nil
		}
	}
	var d draft
	if d.table(rows); err != nil || d.err != nil {
		return Result{Text: text}, nil //nolint:nilerr // too many cells for a table; the text still has them all
	}
	return d.result()
}

func records(text string, separator rune, lenient bool) (rows [][]string, _ error) {
	if strings.Count(text, string(separator))+strings.Count(text, "\n") > maxCells {
		return nil, errCells
	}
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = separator, -1, lenient, separator != '\t'
	for {
		row, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
}

// separatorOf returns what divides the cells, or 0 if the text is no table, and
// the text without Excel's "sep=" line. Prose and code have commas too, so
// without a table's name the evidence has to be strong.
func separatorOf(s *source) (best rune, text string) {
	text = s.text
	if line, rest, _ := strings.Cut(text, "\n"); len(line) == 5 && strings.EqualFold(line[:4], "sep=") && strings.Contains(",;|\t", line[4:]) {
		return rune(line[4]), rest
	}
	named := slices.Contains([]string{".csv", ".tsv", ".tab", ".xls", ".xlsx"}, strings.ToLower(filepath.Ext(s.name)))
	head := text
	if len(head) > sample {
		head = head[:strings.LastIndexByte(head[:sample], '\n')+1]
	}
	bestScore := 0.0
	// On a tie the comma loses: it is also the decimal mark of files that use the others.
	for _, separator := range "\t;|," {
		rows, _ := records(head, separator, true)
		rows = slices.DeleteFunc(rows, func(row []string) bool { return filled(row) == 0 })
		counts, width := map[int]int{}, 0
		for _, row := range rows {
			if n := len(row); n > 1 {
				if counts[n]++; counts[n] > counts[width] {
					width = n
				}
			}
		}
		if width == 0 {
			continue
		}
		score := float64(counts[width]) / float64(len(rows))
		if score > bestScore && (named || score >= 0.9 && tabular(head, rows, separator)) {
			best, bestScore = separator, score
		}
	}
	return best, text
}

// tabular tells a table from sentences, indented code and Markdown's own tables
// by its header: a few words in each of two or more cells.
func tabular(text string, rows [][]string, separator rune) bool {
	header, _, _ := strings.Cut(strings.TrimLeft(text, "\n"), "\n")
	if len(rows) < 2 || filled(rows[0]) < 2 || separator == '|' && strings.Contains(text, "--") {
		return false
	}
	if separator != '\t' && strings.Contains(header, string(separator)+" ") {
		return false
	}
	return !slices.ContainsFunc(rows[0], func(cell string) bool { return len(strings.Fields(cell)) > 6 })
}
