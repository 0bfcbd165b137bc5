package outline

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
)

const (
	removedShown = 3
	anchorSize   = 60
)

// Changes reports how before became after. Each run of changes starts with
// "@N", the number of its first line in after. Then "~" gives a line's new
// form, "+" a new line, and "-" the start of a line that is gone, or with
// "-N more" a count of them.
func Changes(before, after []string) []string {
	var report []string
	for _, h := range hunks(before, after, 0, 0, nil) {
		gone, come := h.gone, h.come
		head := fmt.Sprintf("@%d", h.at+1)
		if len(gone) == 0 && h.at > 0 {
			head += " after " + Clip(after[h.at-1], anchorSize)
		}
		report = append(report, head)
		for ; len(gone) > 0 && len(come) > 0 && alike(gone[0], come[0]); gone, come = gone[1:], come[1:] {
			report = append(report, "~ "+come[0])
		}
		for i, line := range gone {
			if i == removedShown {
				report = append(report, fmt.Sprintf("-%d more", len(gone)-i))
				break
			}
			report = append(report, "- "+Clip(line, anchorSize))
		}
		for _, line := range come {
			report = append(report, "+ "+line)
		}
	}
	return report
}

// alike reports whether b is plainly a new form of a, so that a need not be shown.
func alike(a, b string) bool {
	if refsA, refsB := Refs(a), Refs(b); len(refsA) > 0 {
		return len(refsB) > 0 && refsA[0] == refsB[0]
	}
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return shared >= 4
}

type hunk struct {
	at         int
	gone, come []string
}

const maxDiffDepth = 8

// hunks is a patience diff, which stays near linear on 100,000 lines. offset
// is where b starts in the whole new page.
func hunks(a, b []string, offset, depth int, found []hunk) []hunk {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b, offset = a[1:], b[1:], offset+1
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) == 0 && len(b) == 0 {
		return found
	}
	var kept []pair
	if depth < maxDiffDepth && len(a) > 0 && len(b) > 0 {
		kept = anchors(a, b)
	}
	if len(kept) == 0 {
		return append(found, hunk{offset, a, b})
	}
	i, j := 0, 0
	for _, p := range append(kept, pair{len(a), len(b)}) {
		found = hunks(a[i:p.a], b[j:p.b], offset+j, depth+1, found)
		i, j = p.a+1, p.b+1
	}
	return found
}

type pair struct{ a, b int }

// anchors returns the longest run of lines that occur once on each side and
// keep their order.
func anchors(a, b []string) []pair {
	type tally struct{ inA, inB, at int }
	seen := make(map[string]tally, len(a))
	for i, line := range a {
		seen[line] = tally{inA: seen[line].inA + 1, at: i}
	}
	for _, line := range b {
		t := seen[line]
		t.inB++
		seen[line] = t
	}
	var pairs []pair
	var previous, tails []int
	for j, line := range b {
		t := seen[line]
		if t.inA != 1 || t.inB != 1 {
			continue
		}
		k := sort.Search(len(tails), func(k int) bool { return pairs[tails[k]].a > t.at })
		if k == len(tails) {
			tails = append(tails, 0)
		}
		tails[k] = len(pairs)
		pairs, previous = append(pairs, pair{t.at, j}), append(previous, tails[max(k-1, 0)])
	}
	run := make([]pair, len(tails))
	for k, at := len(tails)-1, 0; k >= 0; k, at = k-1, previous[at] {
		if k == len(tails)-1 {
			at = tails[k]
		}
		run[k] = pairs[at]
	}
	return run
}

var setting = regexp.MustCompile(` e\d+( = "(?:[^"\\]|\\.)*")?( (?:filled|checked|selected|pressed))?`)

// Expecting returns before as it would be had the model already seen the new
// values of these fields, which it set itself.
func Expecting(before, after []string, fields []int) []string {
	isSet := func(ref int) bool { return slices.Contains(fields, ref) }
	withoutValues := func(line string) (string, bool) {
		if !slices.ContainsFunc(Refs(line), isSet) {
			return "", false
		}
		return setting.ReplaceAllStringFunc(line, func(match string) string {
			if refs := Refs(match); len(refs) > 0 && isSet(refs[0]) {
				return " " + Ref(refs[0])
			}
			return match
		}), true
	}
	now := map[string]string{}
	for _, line := range after {
		if bare, ok := withoutValues(line); ok {
			now[bare] = line
		}
	}
	before = slices.Clone(before)
	for i, line := range before {
		if bare, ok := withoutValues(line); ok && now[bare] != "" {
			before[i] = now[bare]
		}
	}
	return before
}
