package outline

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func TestRender(t *testing.T) {
	for raw, want := range map[string]string{
		"We build \tlink\t3\t0\tboring [tools]\t/t\t\t.":        `We build [boring \[tools\]](e3).`,
		"Name\ttextbox\t4\t0\tFirst \"x\"\tA\rB\trequired\tend": `Name textbox "First \"x\"" e4 = "A\nB" required end`,
		"\tbutton\t5\t0\t\t\t\t\tlink\t6\t0\tNext\t\t\t":        `button e5 [Next](e6)`,
		`button "Pay" e7 or [Pay](e8) on page e9x`:              `button "Pay" \e7 or [Pay](\e8) on page e9x`,
		"button e\u200b7 a\U000e0041\x1bb":                      `button \e7 ab`,
		"part 1 of 9":                                           `\part 1 of 9`,
	} {
		if got := Render(raw, func(c Control) int { return c.ID }, nil); got != want {
			t.Errorf("Render(%q) = %q, want %q", raw, got, want)
		}
	}
}

func TestFenceCannotBeClosed(t *testing.T) {
	tags := regexp.MustCompile(`(?i)<\s*/?\s*page-`)
	rapid.Check(t, func(t *rapid.T) {
		bits := rapid.SliceOf(rapid.SampledFrom([]string{"<", "/", " ", "page", "PAGE-", "-", "1", ">", "\u200b", "\x00", "</page-"})).Draw(t, "bits")
		if fenced := Fence(strings.Join(bits, "")); len(tags.FindAllString(fenced, -1)) != 2 {
			t.Fatalf("%q has a third tag", fenced)
		}
	})
	if a, b := Fence("x"), Fence("x"); a == b {
		t.Error("the id was used twice")
	}
}

// apply reads a report as its documentation says.
func apply(before, report []string) []string {
	var after []string
	for _, line := range report {
		n := 1
		switch line[0] {
		case '@':
			_, _ = fmt.Sscanf(line, "@%d", &n)
			keep := n - 1 - len(after)
			after, before = append(after, before[:keep]...), before[keep:]
		case '~':
			after, before = append(after, line[2:]), before[1:]
		case '+':
			after = append(after, line[2:])
		case '-':
			if line[1] != ' ' {
				_, _ = fmt.Sscanf(line, "-%d more", &n)
			}
			before = before[n:]
		}
	}
	return append(after, before...)
}

func TestOutlinePlusChangesIsTheNewOutline(t *testing.T) {
	line := rapid.OneOf(rapid.StringMatching(`(Item |button e|- |@)[1-9]{1,2}`), rapid.SampledFrom([]string{"same", "| |", "-3 more"}))
	rapid.Check(t, func(t *rapid.T) {
		before := rapid.SliceOfN(line, 0, 60).Draw(t, "before")
		after := slices.Clone(before)
		for range rapid.IntRange(0, 6).Draw(t, "edits") {
			from := rapid.IntRange(0, len(after)).Draw(t, "from")
			to := rapid.IntRange(from, min(from+7, len(after))).Draw(t, "to")
			after = slices.Replace(after, from, to, rapid.SliceOfN(line, 0, 4).Draw(t, "new")...)
		}
		report := Changes(before, after)
		if got := apply(before, report); !slices.Equal(got, after) {
			t.Fatalf("report %q gives %q, want %q", report, got, after)
		}
		if slices.Equal(before, after) != (len(report) == 0) {
			t.Fatalf("report %q", report)
		}
	})
}

func TestChangesLeaveOutWhatStayed(t *testing.T) {
	got := Changes([]string{"Total: 1", "a", "b", "textbox e1", "c", "gone"}, []string{"Total: 2", "a", "b", "textbox e1", "Required", "c"})
	want := []string{"@1", "~ Total: 2", "@5 after textbox e1", "+ Required", "@7", "- gone"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestExpectingHidesOnlyTheValuesThatWereSet(t *testing.T) {
	before := []string{`textbox "A" e1 required`, `checkbox e2`, `textbox e3`, `textbox e4`}
	after := []string{`textbox "A" e1 = "x" required`, `checkbox e2 checked`, `textbox e3 = "y" invalid`, `textbox e4 = "z"`}
	got := Changes(Expecting(before, after, []int{1, 2, 3}), after)
	if want := []string{"@3", "~ " + after[2], "~ " + after[3]}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSplitLosesNothing(t *testing.T) {
	text := strings.Repeat("李😀", 9000) + "\n" + strings.Repeat("some words ", 4000) + strings.Repeat("\nline", 9000)
	parts := Split(text)
	for _, part := range parts {
		if length(part) > BodySize || strings.ToValidUTF8(part, "") != part {
			t.Fatalf("a part has %d characters, or half of one", length(part))
		}
	}
	if strings.ReplaceAll(strings.Join(parts, ""), "\n", "") != strings.ReplaceAll(text, "\n", "") {
		t.Error("the parts do not add up to the text")
	}
}

func TestIndex(t *testing.T) {
	got := Index([][]string{{"# Top"}, {"### Minor", "## [Benefits](e1)", "### Dental", "## Process"}, {"text"}, {"### Offices"}})
	if want := "in part 2: Benefits, Process; in part 4: Offices"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFind(t *testing.T) {
	lines := []string{"# Plans", "intro", "| Plan | Price |", "| Free | 0 |", "| [Pro](e1) plan | 9 |", "a", "b", "Go PRO plan", "c", "d"}
	got, count := Find(lines, "pro  Plan")
	want := []string{"# Plans", "…", "| Plan | Price |", "…", lines[4], "…", "b", "Go PRO plan", "c"}
	if count != 2 || !slices.Equal(got, want) {
		t.Errorf("got %d in %q, want %q", count, got, want)
	}
}
