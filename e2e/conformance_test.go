package e2e

import (
	"flag"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"tabrein/e2e/rig"
)

var conformanceNode = flag.String("conformance.node", "", "a Node.js of version 22 or later, for the MCP conformance suite")

// The suite's other scenarios need a server with its own sample tools, prompts and resources.
var conformanceScenarios = []string{"server-initialize", "ping", "tools-list", "server-sse-multiple-streams", "dns-rebinding-protection"}

func TestConformance(t *testing.T) {
	if *conformanceNode == "" {
		t.Skip("run `make conformance`")
	}
	p := rig.Setup(t, rig.Options{})
	p.Serve()
	broker, err := url.Parse(p.URL(""))
	if err != nil {
		t.Fatal(err)
	}
	// The suite sends no token. Host and Origin pass unchanged, for the broker to judge.
	token := p.Token()
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(broker)
		r.Out.Host = r.In.Host
		r.Out.Header.Set("Authorization", "Bearer "+token)
	}})
	defer proxy.Close()
	defer proxy.CloseClientConnections()

	suite := filepath.Join(rig.Root(), "scripts", "conformance", "node_modules", ".bin", "conformance")
	passed := regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed`)
	for _, scenario := range conformanceScenarios {
		t.Run(scenario, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), *conformanceNode, suite, "server", "--url", proxy.URL+"/mcp", "--scenario", scenario)
			cmd.Dir = t.TempDir()
			out, err := cmd.CombinedOutput()
			if err != nil || !passed.Match(out) {
				t.Fatalf("%v\n%s", err, out)
			}
			t.Logf("%s", passed.Find(out))
		})
	}
}
