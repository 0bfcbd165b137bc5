package extract

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// A numberFormat is the part of a cell's format that changes what its number
// means. Rounding, grouping and the order of day and month are only looks, and
// a reader is better off with the exact number and an ISO date.
type numberFormat struct {
	date, clock, elapsed, percent bool
	digits                        int // "00000" keeps a postal code's zeros
	currency                      string
}

func builtinFormat(id int) numberFormat {
	between := func(low, high int) bool { return id >= low && id <= high }
	clock := between(18, 22) || between(32, 35) || id == 45 || id == 47
	return numberFormat{
		date:    between(14, 17) || id == 22 || between(27, 31) || id == 36 || between(50, 58),
		clock:   clock,
		elapsed: id == 46,
		percent: id == 9 || id == 10,
	}
}

func parseFormat(code string) (f numberFormat) {
	var symbols strings.Builder
	for rest := []rune(code[:min(len(code), 255)]); len(rest) > 0 && rest[0] != ';'; {
		c, n := rest[0], 1
		switch {
		case c == '"' || c == '[':
			inside, _, _ := strings.Cut(string(rest[1:]), map[rune]string{'"': `"`, '[': "]"}[c])
			n = len([]rune(inside)) + 2
			if sign, ok := strings.CutPrefix(inside, "$"); ok && c == '[' {
				f.currency, _, _ = strings.Cut(sign, "-")
			} else if c == '[' {
				f.elapsed = f.elapsed || inside != "" && strings.Trim(inside, "hmsHMS") == ""
			} else if inside = strings.TrimSpace(inside); strings.ContainsFunc(inside, isCurrency) {
				f.currency = inside
			}
		case c == '\\' || c == '_' || c == '*':
			if n = 2; c == '\\' && len(rest) > 1 && isCurrency(rest[1]) {
				f.currency = string(rest[1])
			}
		case isCurrency(c):
			f.currency = string(c)
		default:
			symbols.WriteRune(unicode.ToLower(c))
		}
		rest = rest[min(n, len(rest)):]
	}
	plain := strings.ReplaceAll(symbols.String(), "general", "")
	f.clock = strings.ContainsAny(plain, "hs")
	f.date = strings.ContainsAny(plain, "yd") || !f.clock && strings.Contains(plain, "m")
	f.percent = strings.Contains(plain, "%")
	if strings.Trim(plain, "0") == "" {
		f.digits = len(plain)
	}
	return f
}

func isCurrency(r rune) bool { return unicode.Is(unicode.Sc, r) }

// lastDay is 31 December 9999, as a spreadsheet counts.
const lastDay = 2958465

func (f numberFormat) show(n float64, from1904 bool) string {
	switch {
	case f.elapsed && n >= 0 && n <= lastDay:
		s := int64(math.Round(n * 86400))
		return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
	case (f.date || f.clock) && n >= 0 && n <= lastDay:
		return f.moment(n, from1904)
	case f.percent:
		return exact(n*100) + "%"
	case f.currency != "":
		return exact(n) + " " + f.currency
	case f.digits > 1 && n >= 0 && n == math.Trunc(n):
		return fmt.Sprintf("%0*.0f", f.digits, n)
	}
	return exact(n)
}

func (f numberFormat) moment(days float64, from1904 bool) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days < 60 { // Excel counts a 29 February 1900
		epoch = epoch.AddDate(0, 0, 1)
	}
	t := time.Unix(epoch.Unix()+int64(math.Round(days*86400)), 0).UTC()
	clock := strings.TrimSuffix(t.Format(time.TimeOnly), ":00")
	switch {
	case !f.clock:
		return t.Format(time.DateOnly)
	case !f.date && days < 1:
		return clock
	}
	return t.Format(time.DateOnly) + " " + clock
}

// exact writes the 15 digits that a spreadsheet keeps, so 0.1+0.2 reads as 0.3.
func exact(n float64) string { return strconv.FormatFloat(n, 'g', 15, 64) }
