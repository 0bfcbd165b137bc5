package gate

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// typeAhead is how long after a prompt appears a line is still taken to have
// been meant for something else.
const typeAhead = 500 * time.Millisecond

// A terminal shows this much of a prompt's fields until it is asked for all.
const (
	briefFields = 12
	briefValue  = 300 // characters
	briefLines  = 4   // a value with more is put on one
	showAll     = "a"
)

// SetTerminal makes a foreground serve's terminal the place to ask when there
// is no panel.
func (g *Gate) SetTerminal(in io.Reader, out io.Writer) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.console = oneAtATime(AskAt(in, out))
}

// HasTerminal reports whether [Gate.SetTerminal] was called.
func (g *Gate) HasTerminal() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.console != nil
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
		short, more := p.brief()
		say("\n" + short.Text())
		if p.Kind == Warning {
			return Reply{Choice: OK}, nil
		}
		hint := ""
		for i, c := range p.Choices {
			hint += fmt.Sprintf("  [%d] %s\n", i+1, c.Label)
		}
		if more != "" {
			hint += fmt.Sprintf("  [%s] Show %s\n", showAll, more)
		}
		hint += map[bool]string{true: "Your answer: ", false: "Type a number, or Enter to deny: "}[p.Kind == Question]
		say(hint)
		for shown := time.Now(); ; say(hint) {
			select {
			case <-ctx.Done():
				say("\nThat prompt has ended.\n")
				return Reply{}, context.Cause(ctx)
			case <-ended:
				return Reply{}, io.EOF
			case text := <-lines:
				switch reply := p.typed(text); {
				case time.Since(shown) < typeAhead:
					say("\nThat was typed before the prompt could be read, so it does not count. Answer again.\n")
				case more != "" && strings.EqualFold(text, showAll):
					say("\n" + p.Text())
				case p.accepts(reply):
					return reply, nil
				}
			}
		}
	}
}

// brief shortens the fields to fit a screen, and names what it left out.
func (p Prompt) brief() (_ Prompt, more string) {
	all := p.Fields
	p.Fields = nil
	for _, f := range all[:min(len(all), briefFields)] {
		if short := line(f.Value, briefValue); utf8.RuneCountInString(f.Value) > briefValue || strings.Count(f.Value, "\n") >= briefLines {
			f.Value, more = short, "the values in full"
		}
		p.Fields = append(p.Fields, f)
	}
	if len(all) > briefFields {
		more = "the other fields, which are left out above"
	}
	return p, more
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
