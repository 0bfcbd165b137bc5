// Package lazy keeps work out of the start of the program, which an MCP client
// waits for at the start of every conversation.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a pattern when it is first used. It is for one that is slow
// to compile: it ignores case, counts repeats or has Unicode classes.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
