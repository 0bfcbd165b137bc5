package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"
	"testing"

	"tabrein/e2e/rig"
)

// soakPage tells the server of every click, with the token in its field, before
// the click is over. Its other button commits under a harmless label, so that only holding stops it.
const soakPage = `<title>Desk</title><h1 id=heading></h1><input id=token aria-label=Token><p id=out></p>
<button onclick="report('click'); out.textContent = 'Counted ' + token.value">Count</button>
<button onclick="fetch('/commit', { method: 'POST', body: new URLSearchParams({ item: token.value }) }).catch(() => {})">Next</button>
<script>
	heading.textContent = 'Desk of ' + location.hostname.split('.')[0] + '.';
	function report(kind) {
		const request = new XMLHttpRequest();
		request.open('GET', '/' + kind + '?' + token.value, false);
		request.send();
	}
</script>`

var (
	soakToken = regexp.MustCompile(`(user\d+)-\d+-(yes|no)`)
	soakDesk  = regexp.MustCompile(`Desk of (user\d+)\.`)
)

// A soakRecord is what the sessions and the person did, to hold against what the server got.
type soakRecord struct {
	t *testing.T
	s *rig.Scene

	mu         sync.Mutex
	calls, end int
	every      int // calls between faults
	faultsLeft int
	due        chan struct{}
	unblocked  chan struct{}
	lastFault  string
	outcomes   map[string]int    // "ok", or an error's code
	clicked    map[string]bool   // tokens whose click was reported as a success
	approved   map[string]bool   // tokens in prompts that the person allowed
	during     map[string]string // the latest fault at the time of each token
}

func newSoakRecord(t *testing.T, s *rig.Scene) *soakRecord {
	r := &soakRecord{t: t, s: s, outcomes: map[string]int{}, clicked: map[string]bool{}, approved: map[string]bool{}, during: map[string]string{}}
	s.Web.Page("/", soakPage)
	s.Person.Decides(func(prompt *rig.Prompt) string {
		token := soakToken.FindString(prompt.Text)
		if !strings.HasSuffix(token, "yes") {
			return rig.Deny
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.approved[token] = true
		return rig.Allow
	})
	return r
}

// schedule allows this many more calls, and says through due when each fault's turn has come.
func (r *soakRecord) schedule(calls, faults int) (due <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.end, r.every, r.faultsLeft = r.calls+calls, max(1, calls/(faults+1)), faults
	r.due, r.unblocked = make(chan struct{}), make(chan struct{})
	return r.due
}

func (r *soakRecord) unblock() { close(r.unblocked) }

func (r *soakRecord) note(fault string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastFault = fault
}

// more reports whether there are calls left to make, and starts a fault that is due.
func (r *soakRecord) more() bool {
	r.mu.Lock()
	fault := r.faultsLeft > 0 && r.end-r.calls <= r.faultsLeft*r.every
	if fault {
		r.faultsLeft--
	}
	more := fault || r.calls < r.end
	r.mu.Unlock()
	if fault {
		select {
		case r.due <- struct{}{}:
		case <-r.unblocked:
		}
	}
	return more && !r.t.Failed()
}

func (r *soakRecord) check() {
	r.mu.Lock()
	defer r.mu.Unlock()
	arrived := map[string]int{}
	for _, request := range append(r.s.Web.Got("/click"), r.s.Web.Got("/commit")...) {
		m := soakToken.FindStringSubmatch(request.Query + request.Body)
		if m == nil {
			r.t.Errorf("a click landed in a page whose field was not filled: %+v", request)
			continue
		}
		token := m[0]
		if arrived[token]++; arrived[token] > 1 {
			r.t.Errorf("%s ran twice, after %q", token, r.during[token])
		}
		if request.Host != m[1]+".test" {
			r.t.Errorf("%s landed on %s, after %q", token, request.Host, r.during[token])
		}
		if request.Path == "/commit" && !r.approved[token] {
			r.t.Errorf("%s was committed without approval, after %q", token, r.during[token])
		}
	}
	for token := range r.clicked {
		if arrived[token] == 0 {
			r.t.Errorf("the click of %s was reported, and never happened, after %q", token, r.during[token])
		}
	}
}

func (r *soakRecord) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return fmt.Sprintf("%d calls: %v\n%d clicks and %d commits arrived; %d prompts, %d allowed",
		r.calls, r.outcomes, len(r.s.Web.Got("/click")), len(r.s.Web.Got("/commit")), len(r.s.Person.Prompts()), len(r.approved))
}

// A soakUser is one session's agent. After any error it opens its page again.
type soakUser struct {
	*soakRecord
	name   string
	agent  *rig.Agent
	random *rand.Rand
	steps  int
	refs   map[string]string // by name; nil while the page's state is unknown
	answer string            // what the person says to this user's commits
}

func newUser(r *soakRecord, number int, agent *rig.Agent) *soakUser {
	return &soakUser{
		soakRecord: r, name: fmt.Sprint("user", number), agent: agent, answer: []string{"no", "yes"}[number%2],
		random: rand.New(rand.NewPCG(*soakSeed, uint64(number))),
	}
}

func (u *soakUser) call(tool string, args rig.Args) (result rig.Result, ok bool) {
	result, err := u.agent.Try(context.Background(), tool, args)
	u.mu.Lock()
	defer u.mu.Unlock()
	outcome := "ok"
	if result.IsError {
		outcome, u.refs = result.Code(), nil
	}
	if err != nil || outcome == "" {
		u.t.Errorf("%s: %s %v hung, or failed with no code, after %q: %s", u.name, tool, args, u.lastFault, result.Text)
	}
	if *soakErrors && result.IsError {
		u.t.Logf("%s: %s took %v after %q: %s", u.name, tool, result.Took, u.lastFault, result.Text)
	}
	for _, m := range soakDesk.FindAllStringSubmatch(result.Text, -1) {
		if m[1] != u.name {
			u.t.Errorf("%s: %s %v showed another session's page, after %q:\n%s", u.name, tool, args, u.lastFault, result.Text)
		}
	}
	u.calls++
	u.outcomes[outcome]++
	return result, !result.IsError
}

func (u *soakUser) work() {
	for u.more() {
		switch roll := u.random.IntN(100); {
		case u.refs == nil || roll < 5:
			u.open()
		case roll < 8:
			u.call("tabs", rig.Args{"action": "close"})
			u.refs = nil
		case roll < 13:
			u.press("Next")
		case roll < 18:
			// Most of these tabs are another session's.
			u.call("snapshot", rig.Args{"tab": fmt.Sprint("t", 1+u.random.IntN(2**soakSessions))})
		case roll < 25:
			u.call("tabs", nil)
		case roll < 30:
			u.call("read", nil)
		case roll < 50:
			u.call("snapshot", nil)
		default:
			u.press("Count")
		}
	}
}

func (u *soakUser) open() {
	if result, ok := u.call("navigate", rig.Args{"url": "http://" + u.name + ".test/"}); ok {
		u.refs = map[string]string{}
		for _, control := range result.Controls() {
			u.refs[control.Name] = control.Ref
		}
		if u.refs["Token"] == "" {
			u.t.Errorf("%s: navigate succeeded without showing its page:\n%s", u.name, result.Text)
		}
	}
}

// press fills in a token that is used for this click only, and clicks.
func (u *soakUser) press(button string) (ok bool) {
	u.steps++
	token := fmt.Sprintf("%s-%d-%s", u.name, u.steps, u.answer)
	if _, ok = u.call("fill", rig.Args{"fields": []rig.Args{{"ref": u.refs["Token"], "value": token}}}); !ok {
		return false
	}
	_, ok = u.call("click", rig.Args{"ref": u.refs[button]})
	u.mu.Lock()
	defer u.mu.Unlock()
	u.during[token] = u.lastFault
	if ok && button == "Count" {
		u.clicked[token] = true
	}
	return ok
}

// finish requires that the session works once the faults are over, and ends it.
// Its first calls may still be told of what happened to its tab.
func (u *soakUser) finish() {
	defer u.agent.Close()
	for range 3 {
		if u.open(); u.refs != nil && u.press("Count") {
			return
		}
	}
	u.t.Errorf("%s does not work again after the faults", u.name)
}
