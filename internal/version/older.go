package version

import (
	"slices"
	"strconv"
	"strings"
)

// Older reports whether release a came before release b.
func Older(a, b string) bool { return slices.Compare(numbers(a), numbers(b)) < 0 }

func numbers(release string) (out []int) {
	for part := range strings.SplitSeq(release, ".") {
		n, _ := strconv.Atoi(part)
		out = append(out, n)
	}
	return out
}
