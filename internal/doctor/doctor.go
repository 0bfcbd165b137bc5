// Package doctor finds what is wrong with a set-up, and says how to mend it.
// Start with [Run]. A check is one function and one line in the table below.
package doctor

import (
	"context"
	"strings"

	"tabrein/internal/broker/client"
	"tabrein/internal/fault"
	"tabrein/internal/home"
)

// Result is the outcome of one check.
type Result struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Unused marks a part that is optional and not set up. It is OK.
	Unused bool   `json:"unused,omitempty"`
	Detail string `json:"detail,omitempty"` // what was found, if OK
	Cause  string `json:"cause,omitempty"`  // one line, if not
	Fix    string `json:"fix,omitempty"`    // one line, if not
}

// checks is in the order of dependence. A check gives no result when one that
// it needs has failed, so that each fault is named once.
var checks = []func(*examination, context.Context) []Result{
	(*examination).checkHome,
	(*examination).checkConfig,
	(*examination).checkBroker,
	(*examination).checkBrowser,
	(*examination).checkExtension,
	(*examination).checkApprovals,
	(*examination).checkPage,
	(*examination).checkAgents,
	(*examination).checkClients,
}

// An examination holds what earlier checks have established.
type examination struct {
	dir    home.Dir
	broker *client.Client

	setUp     bool           // the secrets can be read
	config    *home.Config   // nil unless it is valid
	status    *client.Status // nil unless a sound broker runs
	noBrowser bool           // the one for new tabs is known to be out of reach
}

// Run makes every check. It repairs nothing and starts no broker, but may make
// a running one launch its own browser.
func Run(ctx context.Context, dir home.Dir) []Result {
	e := &examination{dir: dir, broker: client.Local(dir)}
	defer e.broker.Close()
	var results []Result
	for _, check := range checks {
		results = append(results, check(e, ctx)...)
	}
	return results
}

func passed(name, detail string) []Result {
	return []Result{{Name: name, OK: true, Detail: oneLine(detail)}}
}

func unused(name, detail string) []Result {
	return []Result{{Name: name, OK: true, Unused: true, Detail: oneLine(detail)}}
}

func failed(name, cause, fix string) []Result {
	return []Result{{Name: name, Cause: oneLine(strings.TrimSuffix(cause, ".")), Fix: oneLine(fix)}}
}

func failedWith(name string, err error) []Result {
	f := fault.From(err)
	return failed(name, f.Cause, f.Next)
}

func oneLine(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "\n", " ") }
