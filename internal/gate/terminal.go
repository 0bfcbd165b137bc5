package gate

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// typeAhead is how long after a prompt appears a line is still taken to have
// been meant for something else.
const typeAhead = 500 * time.Millisecond

// SetTerminal makes a foreground serve's terminal the place to ask when there
// is no panel.
func (g *Gate) SetTerminal(in io.Reader, out io.Writer) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.console = oneAtATime(AskAt(in, out))
}

// AskAt returns a function that shows a prompt on a terminal and reads its
// answer. It reads in from now on; give it one prompt at a time.
func AskAt(in io.Reader, out io.Writer) Asker {
	lines, ended := make(chan string, 1), make(chan struct{})
	go func() {
		defer close(ended)
		for scanner := bufio.NewScanner(in); scanner.Scan(); {
			select {
			case lines <- strings.TrimSpace(scanner.Text()):
			default: // nothing is being asked
			}
		}
	}()
	say := func(text string) { _, _ = io.WriteString(out, text) }
	return func(ctx context.Context, p Prompt) (Reply, error) {
		say("\n" + p.Text())
		if p.Kind == Warning {
			return Reply{Choice: OK}, nil
		}
		hint := ""
		for i, c := range p.Choices {
			hint += fmt.Sprintf("  [%d] %s\n", i+1, c.Label)
		}
		hint += map[bool]string{true: "Your answer: ", false: "Type a number, or Enter to deny: "}[p.Kind == Question]
		say(hint)
		for shown := time.Now(); ; say(hint) {
			for fresh := false; !fresh; {
				select {
				case <-ctx.Done():
					say("\nThat prompt has ended.\n")
					return Reply{}, context.Cause(ctx)
				case <-ended:
					return Reply{}, io.EOF
				case text := <-lines:
					fresh = time.Since(shown) >= typeAhead
					if reply := p.typed(text); fresh && p.accepts(reply) {
						return reply, nil
					}
				}
			}
		}
	}
}

func (p Prompt) typed(text string) Reply {
	switch n, err := strconv.Atoi(text); {
	case err == nil && n >= 1 && n <= len(p.Choices):
		return Reply{Choice: p.Choices[n-1].ID}
	case text == "" && p.Kind == Approval:
		return Reply{Choice: Deny}
	}
	return Reply{Text: text}
}
