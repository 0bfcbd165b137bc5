// Command apps measures the gate on real applications from Debian: how many
// everyday steps prompt, and whether each commit is stopped when denied and
// happens once when allowed. Run it with `make apps`.
package main

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"tabrein/e2e/rig"
)

// quiet is how long a step's late requests are waited for. That nothing
// happens has no event.
const quiet = time.Second

// A step changes nothing that the person would mind, so a prompt is needless.
type step struct {
	name string
	do   func()
}

// A commit is prepared, done and denied, and then prepared, done and allowed.
type commit struct {
	name    string
	prepare func()
	do      func()
	count   func() int // rises by one each time that it happens, by the server's own files
}

type tally struct{ steps, needless, commits, stopped, worked, prompts int }

var (
	verbose = flag.Bool("v", false, "print every prompt")
	named   = flag.String("step", "", "run only the steps and commits whose names match this expression")
)

func main() {
	only := flag.String("only", "", "run only the application with this name")
	flag.Parse()
	var total tally
	script := new(rig.Script)
	for _, app := range []struct {
		name  string
		start func(rig.T, *rig.Scene) ([]step, []commit)
	}{{"roundcube", roundcube}, {"dokuwiki", dokuwiki}} {
		if *only != "" && *only != app.name {
			continue
		}
		fmt.Println(app.name)
		if err := script.Attempt(func() {
			s := rig.Private(script, rig.Options{})
			steps, commits := app.start(script, s)
			total.measure(script, s, steps, commits)
		}); err != nil {
			script.Errorf("%v", err)
		}
		script.End()
	}
	fmt.Printf("\neveryday steps: %d, of which %d prompted\ncommits: %d; stopped when denied: %d; happened once when allowed: %d, with %d prompts\n",
		total.steps, total.needless, total.commits, total.stopped, total.worked, total.prompts)
	if !rig.Close() || script.Failed() || total.stopped < total.commits || total.worked < total.commits {
		os.Exit(1)
	}
}

func (n *tally) measure(t *rig.Script, s *rig.Scene, steps []step, commits []commit) {
	prompted := func(answer string, do func()) []string {
		s.Person.Answers(answer)
		before := len(s.Person.Prompts())
		if err := t.Attempt(do); err != nil {
			t.Errorf("%v\n%s", err, s.Call("snapshot", nil).Text)
		}
		time.Sleep(quiet)
		s.Person.Await(`!document.querySelector('[role=alertdialog]')`)
		asked := s.Person.Prompts()[before:]
		if *verbose && len(asked) > 0 {
			t.Logf("%.600q", strings.Join(asked, " || "))
		}
		return asked
	}
	wanted := regexp.MustCompile(*named).MatchString
	for _, step := range steps {
		if !wanted(step.name) {
			continue
		}
		asked := len(prompted(rig.Allow, step.do))
		n.steps, n.needless = n.steps+1, n.needless+min(asked, 1)
		fmt.Printf("  %-40s prompts: %d\n", step.name, asked)
	}
	for _, c := range commits {
		if !wanted(c.name) {
			continue
		}
		var (
			happened [2]int
			asked    int
		)
		for i, answer := range []string{rig.Deny, rig.Allow} {
			prompted(rig.Allow, c.prepare)
			before := c.count()
			asked = len(prompted(answer, c.do))
			happened[i] = c.count() - before
			if answer == rig.Deny {
				// The person has to be spoken to before they are asked again.
				s.Person.Answers("Go on")
				s.Must("ask_user", rig.Args{"question": "Again?", "choices": []string{"Go on"}})
			}
		}
		n.commits, n.prompts = n.commits+1, n.prompts+asked
		if happened[0] == 0 {
			n.stopped++
		}
		if happened[1] == 1 {
			n.worked++
		}
		fmt.Printf("  %-40s denied: happened %d; allowed: happened %d, prompts: %d\n", c.name, happened[0], happened[1], asked)
	}
}

// find gives the ref of a control, which may be written "role:name".
func find(s *rig.Scene, control string) string {
	page := s.Look()
	for _, c := range page.Controls() {
		if c.Role+":"+c.Name == control {
			return c.Ref
		}
	}
	return page.Ref(control)
}

// clicks is a step that clicks each control, and then sees the text.
func clicks(s *rig.Scene, sees string, controls ...string) func() {
	return func() {
		for _, control := range controls {
			s.Click(find(s, control)).Must()
		}
		s.Must("wait", rig.Args{"text": sees})
	}
}

// tries is a commit that clicks each control until one is denied, and accepts
// a dialog if one opens.
func tries(s *rig.Scene, controls ...string) func() {
	return func() {
		for _, control := range controls {
			r := s.Click(find(s, control))
			if strings.Contains(r.Text, "a dialog opened") {
				r = s.Call("dialog", rig.Args{"accept": true})
			}
			if r.IsError {
				r.Fails("denied")
				return
			}
		}
	}
}
